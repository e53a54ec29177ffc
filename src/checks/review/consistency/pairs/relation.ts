import { differenceOf } from "./difference.js";
import { clashOf, contraryIn, isName, nearRelation, type Relation } from "./near.js";
import { type Saying, tokensIn } from "./sayings.js";
import { type Token, tokensOf } from "./tokens.js";

const QUOTED = /"[^"]{0,200}"|“[^”]{0,200}”|「[^」]{0,200}」|(?<![a-z])'[^']{0,200}'/gi;

export function relationOf(a: Saying, b: Saying): Relation | undefined {
  const [x, y] = [tokensIn(a), tokensIn(b)];
  const whole = differenceOf(x, y);
  // In a scenario the order of the steps is its meaning.
  if (whole.apart || (whole.isReordered && a.kind === "criterion" && b.kind === "criterion" && x.some(isCondition)))
    return undefined;
  const reworded = [...whole.only[0], ...whole.only[1]];
  if (reworded.length === 0 && whole.clashes.length > 0) return clashOf(whole, true);
  const [ours, theirs] = [a, b].map(codeIn);
  if (ours && theirs && ours !== theirs) return undefined;
  if (reworded.length === 0) return sameOrNamedApart(a, b);
  // A word more that pushes another into a new part of the sentence makes it about something else.
  if (whole.isReordered && a.kind === "criterion") return undefined;
  if (!x.some(({ zone }) => zone === "role")) return contraryIn(whole, b) ?? nearRelation(whole, x, y);

  // A story is what it asks for. Its reason may be put in any words.
  const asked = (tokens: readonly Token[]) => tokens.filter(({ zone }) => zone === "outcome" || zone === "condition");
  const means = differenceOf(asked(x), asked(y));
  const isSame = means.only[0].length + means.only[1].length === 0;
  if (means.apart || asked(x).length < 2) return undefined;
  // Siblings keep one frame and change a word in it. The same words in another order are a retelling.
  const isRetold = means.isReordered && !isSame && means.clashes.length === 0 && !means.only.flat().some(isName);
  if (isRetold && asked(x).length >= 6) return { is: "wider", only: means.only };
  if (reworded.some(({ zone }) => zone === "role")) {
    const isAllElseSame =
      isSame && whole.clashes.length === 0 && reworded.filter(({ zone }) => zone !== "role").length < 2;
    return isAllElseSame ? { is: "role" } : undefined;
  }
  if (!isSame) return contraryIn(means, b) ?? nearRelation(means, x, y);
  return means.clashes.length > 0 ? clashOf(means, false) : { is: "wider", only: whole.only };
}

function sameOrNamedApart(a: Saying, b: Saying): Relation | undefined {
  // Test data may differ in nothing but its letter case or a space.
  const [here, there] = [a, b].map(({ item }) => item.text.match(QUOTED)?.map((quote) => quote.slice(1, -1)) ?? []);
  if (here?.length && there?.length && here.join() !== there.join()) return undefined;
  const titles = differenceOf(tokensOf(a.title, "outcome"), tokensOf(b.title, "outcome"));
  const isTurned = titles.clashes.length > 0 && titles.only.every((words) => words.length === 0);
  return isTurned ? clashOf(titles, false) : { is: "same" };
}

/** `spec/` and `specs/` are one word and two folders. */
function codeIn({ kind, document, item }: Saying): string | undefined {
  if (kind === "story") return undefined;
  const source = document.file.lines.slice(item.line - 1, item.endLine).join("\n");
  return source
    .match(/`[^`\n]{1,200}`/g)
    ?.sort()
    .join();
}

function isCondition({ zone }: Token): boolean {
  return zone === "condition";
}
