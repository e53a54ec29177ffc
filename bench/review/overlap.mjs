export const pairsOf = (items) => items.flatMap((a, i) => items.slice(i + 1).map((b) => [a, b]));
export const keyOf = (pair) => pair.toSorted().join("\n");

/** The baseline: of a list of {id, text}, the pairs of ids whose words have a Jaccard index of 0.6 or more. */
export function overlapping(list) {
  const worded = list.map(({ id, text }) => ({ id, words: new Set(text.toLowerCase().match(/\w+/g)) }));
  return pairsOf(worded).flatMap(([a, b]) => {
    const shared = [...a.words].filter((word) => b.words.has(word)).length;
    return shared / (a.words.size + b.words.size - shared) >= 0.6 ? [[a.id, b.id]] : [];
  });
}

export function score(found, truth) {
  const right = [...found].filter((key) => truth.has(key)).length;
  const figure = (part, whole) => (whole === 0 ? "-" : (part / whole).toFixed(2));
  const f1 = figure(2 * right, found.size + truth.size);
  return `P ${figure(right, found.size)} R ${figure(right, truth.size)} F1 ${f1} (${right}/${found.size} of ${truth.size})`;
}
