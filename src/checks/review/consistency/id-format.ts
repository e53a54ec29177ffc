import { cite } from "../../../repo/cite.js";
import { statementsOf } from "../../../spec/document.js";
import { narrow } from "../../../spec/rows.js";
import { groupBy } from "../../../text/collections.js";
import type { ReviewRule } from "../rule.js";

const ID = /^(US|FR|NFR|SC|REQ)([-_ ]?)(\d{1,6})$/i;

export const idFormat: ReviewRule = {
  name: "id-format",
  severity: "P2",
  whenLong: "off",
  why: ["A search for an id misses one that is written another way.", "書き方の違う ID は、検索しても見つかりません。"],
  fix: ["Write every id of a series in one way.", "同じ系列の ID は、書き方をそろえてください。"],
  example: {
    bad: "- FR-001: It shall lend.\n- FR-002: It shall mend.\n- FR3: It shall sell.",
    good: "- FR-001: It shall lend.\n- FR-002: It shall mend.\n- FR-003: It shall sell.",
  },
  *check({ documents, say }) {
    for (const document of documents) {
      const ids = statementsOf(document).flatMap(({ id, line }) => {
        const [, prefix = "", joiner, digits] = ID.exec(narrow(id ?? "")) ?? [];
        return digits ? [{ id, line, prefix, joiner, digits }] : [];
      });
      for (const [series, all] of groupBy(ids, ({ prefix }) => prefix.toUpperCase())) {
        const width = ({ digits }: (typeof all)[0]) => (digits.startsWith("0") ? digits.length : 1);
        const [usual] = [...groupBy(all, (it) => `${it.prefix}${it.joiner}${width(it)}`).values()].sort(
          (a, b) => b.length - a.length,
        );
        if (!usual) continue;
        // FR-10 has outgrown the padding of FR-09.
        const padded = all.find((it) => width(it) > 1 && it.digits.length === usual[0].digits.length);
        const model = width(usual[0]) === 1 && usual[0].digits.length > 1 ? (padded ?? usual[0]) : usual[0];
        const odd = all.filter(
          (it) =>
            it.prefix !== model.prefix ||
            it.joiner !== model.joiner ||
            it.digits !== String(Number(it.digits)).padStart(width(model), "0"),
        );
        if (!odd[0]) continue;
        yield {
          severity: "P2",
          category: "not-uniform",
          description: say(
            `${odd[0].id} is not written like ${model.id}.`,
            `${odd[0].id} の書き方が ${model.id} とそろっていません。`,
          ),
          fix: say(
            `Write each ${series} id like ${model.id}.`,
            `${series} の ID は ${model.id} と同じ形で書いてください。`,
          ),
          evidence: odd.map(({ line }) => cite(document.file, line)),
          return_phase: 4,
          subject: series,
        };
      }
    }
  },
};
