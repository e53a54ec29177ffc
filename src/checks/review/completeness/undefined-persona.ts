import { cite } from "../../../repo/cite.js";
import { clausesOf } from "../../../spec/clauses.js";
import type { Story } from "../../../spec/document.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import { idKey } from "../../../spec/ids.js";
import { isWholeDocument, PERSONA_ID, type Persona, personasOf } from "../../../spec/outline.js";
import { groupBy } from "../../../text/collections.js";
import { fold } from "../../../text/strings.js";
import { nameOf, type ReviewRule } from "../rule.js";

const PERSONAS = "## Personas\n- P-001: Member\n\n## US-001: Renew a loan\n";

export const undefinedPersona: ReviewRule = {
  name: "undefined-persona",
  severity: "P0",
  blocksIn: [OWN_FORMAT],
  why: [
    "Without a defined persona, nobody knows whom the story serves, or what they may do.",
    "ペルソナが定義されていなければ、誰のためのストーリーか、その人に何が許されるかが分かりません。",
  ],
  fix: [
    "Name a persona that is defined, or add this one under Personas.",
    "定義済みのペルソナを使うか、「ペルソナ」に追加してください。",
  ],
  example: {
    bad: `${PERSONAS}As a P-002, I want to renew a loan.`,
    good: `${PERSONAS}As a P-001, I want to renew a loan.`,
  },
  *check({ documents, say }) {
    const listed = new Map(documents.map((document) => [document, personasOf(document)]));
    const shared = [...listed.values()].flat();
    for (const [document, own] of listed) {
      const personas = own.length > 0 ? own : shared;
      // The personas of a lone file of stories may be in a document that was not given.
      if (personas.length === 0 && !isWholeDocument(document)) continue;
      const isDefined = definer(personas, own.length > 0 && document.format === OWN_FORMAT);
      const lacking = document.stories.flatMap((story) => {
        const { role } = clausesOf(story.text);
        return role === undefined || isDefined(role) ? [] : { story, name: PERSONA_ID.exec(role)?.[0] ?? role, role };
      });
      for (const uses of groupBy(lacking, ({ name }) => fold(name)).values()) {
        const [{ story, name, role }] = uses;
        const others = uses.length - 1;
        yield {
          severity: "P0",
          category: "missing",
          description: say(
            `The persona ${name} is not defined, but ${nameOf(story, say)}${others > 0 ? ` and ${others} more use` : " uses"} it.`,
            `ペルソナ ${name} は定義されていませんが、${nameOf(story, say)}${others > 0 ? `ほか ${others} 件` : ""}で使われています。`,
          ),
          fix: say(
            `Add ${name} under "Personas" with its name, description and access, or name a persona that is there.`,
            `${name} を名前、説明、権限とともに「ペルソナ」に追加するか、定義済みのペルソナに変更してください。`,
          ),
          evidence: uses.map((use) => cite(document.file, roleLine(use.story, use.name), use.name)),
          return_phase: 2,
          subject: role.replace(PERSONA_ID, "").trim() || name,
        };
      }
    }
  },
};

/** A role without an id is judged only against a list that is meant to be complete. */
function definer(personas: readonly Persona[], isComplete: boolean): (role: string) => boolean {
  const ids = new Set(personas.flatMap(({ id }) => (id ? idKey(id) : [])));
  const rows = personas.map(({ row }) => fold(row.key));
  return (role) => {
    const id = PERSONA_ID.exec(role)?.[0];
    if (id) return ids.has(idKey(id));
    // "A signed-in member" is the member, and 「ログイン済みの会員」 too.
    const words = fold(role).match(/[a-z]{3,}|[\p{Script=Han}\p{Script=Katakana}ー]{2,}/gu) ?? [""];
    return !isComplete || words.some((word) => rows.some((row) => row.includes(word.replace(/s$/, ""))));
  };
}

function roleLine({ prose, line }: Story, name: string): number {
  return prose.find(({ text }) => fold(text).includes(fold(name)))?.line ?? line;
}
