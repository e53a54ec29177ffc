/** Choices that are the same on every run. */
export function seeded(seed) {
  let state = seed;
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  return { pick: (items) => items[Math.floor(next() * items.length)], chance: (share) => next() < share };
}
