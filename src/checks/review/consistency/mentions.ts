import { cite } from "../../../repo/cite.js";
import { type Document, statementsOf } from "../../../spec/document.js";
import { OWN_FORMAT } from "../../../spec/format.js";
import { idKey } from "../../../spec/ids.js";
import { groupBy } from "../../../text/collections.js";
import type { Say } from "../../../text/locale.js";
import { allMatches } from "../../../text/strings.js";
import { type Remark, subjectOf } from "../rule.js";
import { ownWords } from "../words.js";
import { seriesOf } from "./series.js";

const MENTION =
  /(?<![\w/#-])(?:(?:NFR|FR|SC|AC|US)-?|Requirement |REQUIREMENT |要件 ?)\d{1,6}(?:-\d{1,4})?(?![\w-]|\.\d)/g;
/** The line says that the id is another spec's, an example, or gone. */
const ELSEWHERE =
  /\b(?:spec|feature|prd|epic|e\.g|example|replac|supersed|remov|former|previous|deprecat)|\b\d{3}-[a-z]|\.md\b|旧|廃止|削除|例/i;

const DEFINES = /^(?:story |requirement )?id ?:/i;

/** Mentions of an id that its series, which this document defines, does not have. */
export function* danglingMentions(document: Document, defined: Pick<Set<string>, "has">, say: Say): Generator<Remark> {
  const items = statementsOf(document);
  const series = groupBy(
    items.flatMap(({ id }) => id ?? []),
    seriesOf,
  );
  const links = document.stories.flatMap(({ references }) => references.filter(({ type }) => type !== "mentions"));
  const told = new Set(links.map(({ id }) => idKey(id)));
  let text: Map<string, unknown[]> | undefined;
  for (const item of items) {
    for (const { line, text: words } of item.prose) {
      for (const [id] of allMatches(ownWords(words), MENTION)) {
        const key = idKey(id);
        if (defined.has(key) || told.has(key) || (series.get(seriesOf(id))?.length ?? 0) < 2 || ELSEWHERE.test(words))
          continue;
        // A line that opens with the id, or has a colon after it, defines it in a form that was not read.
        text ??= groupBy(document.rows ?? [], (row) =>
          idKey(/^\W{0,4}([A-Z]{2,3}-?[\d-]{1,12})/.exec(row.key)?.[1] ?? ""),
        );
        if (DEFINES.test(words) || text.has(key) || (document.format !== OWN_FORMAT && words.includes(`${id}:`)))
          continue;
        told.add(key);
        yield {
          severity: "P1",
          category: "missing",
          description: say(
            `${id} is referred to, but is not defined.`,
            `${id} を参照していますが、${id} は定義されていません。`,
          ),
          fix: say(
            `Correct ${id} to an id that exists, or name the spec that it belongs to.`,
            `${id} を実在する ID に直すか、どの仕様の ID かを書いてください。`,
          ),
          evidence: [cite(document.file, line, id)],
          return_phase: 4,
          subject: `${subjectOf(item)}: mentions`,
        };
      }
    }
  }
}
