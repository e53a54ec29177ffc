// Seeded envelopes from five reviewers. A third of the findings repeat another reviewer's, most in other words.
import { seeded } from "../review/seeded.mjs";

const REVIEWERS = ["completeness", "consistency", "quality", "testability", "nfr"];
const SYLLABLES = "ba do fi gu ke la mo ni pu ra se ti vo wa zu ler".split(" ");
const FAULTS = [
  ["missing", (it) => `No failure case for the ${it}`, (it) => `The ${it} lacks an error scenario`],
  ["ambiguous", (it) => `"${it}" is vague`, (it) => `The term "${it}" is ambiguous here`],
  ["untestable", (it) => `The ${it} has no upper limit`, (it) => `No upper limit is stated for the ${it}`],
  ["conflict", (it) => `The ${it} is both kept and deleted`, (it) => `Retention of the ${it} contradicts its removal`],
];

/** Where the fault with this number lies. */
export const PLACES = {
  "20 to a file": (n) => `specs/feature-${Math.floor(n / 20)}/spec.md:${(n % 20) * 3 + 1}`,
  "all in one file": (n) => `requirements.md:${n + 1}`,
  "all on one line": () => "requirements.md:1",
};

export function envelopesOf(count, placeOf) {
  const { pick, chance } = seeded(3);
  const noun = () => pick(SYLLABLES) + pick(SYLLABLES) + pick(SYLLABLES);
  const envelopes = REVIEWERS.map((name) => ({ agent_id: `reviewer:${name}`, status: "ok", findings: [] }));
  for (let n = 0, made = 0; made < count; n++) {
    const [thing, [category, ...wordings]] = [`${noun()} ${noun()}`, pick(FAULTS)];
    for (const other of chance(0.5) && made + 1 < count ? [0, 1] : [0]) {
      envelopes[(n + other) % envelopes.length].findings.push({
        id: `F-${++made}`,
        severity: pick(["P1", "P2", "P2", "P2"]),
        category,
        description: wordings[chance(0.8) ? other : 0](thing),
        location: placeOf(n),
      });
    }
  }
  return envelopes;
}
