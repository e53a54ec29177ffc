import type { Confidence, FactDraft } from "../../../reduce/shapes.js";
import { rangeOf, rangesMeet } from "../../../reduce/versions.js";
import { cite } from "../../../repo/cite.js";
import { folderOf } from "../../../repo/paths.js";
import { groupBy, uniqueBy } from "../../../text/collections.js";
import { type Found, fact } from "../facts.js";
import { mentions } from "../stated/readme.js";
import { imaged, pinned, type Statement } from "../stated/runtimes.js";
import type { Survey } from "../survey.js";

/** Versions stated outside the manifests, and where they disagree. A manifest is surest, then a pin, an image, a README. */

interface Dispute {
  readonly holder: Statement;
  readonly rival: Statement;
  readonly confidence: Confidence;
}

/** Their release lines have two numbers: Python 3.11 is not 3.12, while Node 20.1 and 20.9 are both Node 20. */
const TWO_NUMBERS = ["python", "ruby", "go", "php", "rust"];
/** Their manifests name the oldest version that will do. */
const FLOORS = /(?:go\.mod|Cargo\.toml|pom\.xml|\.gradle(?:\.kts)?)$/;

const homeOf = ({ evidence }: Statement) => folderOf(evidence.path);

export function find(survey: Survey): Found {
  const declared = survey.manifests.flatMap(({ facts }) =>
    facts.flatMap(({ kind, key, value, evidence: [evidence] }) =>
      kind === "runtime" && evidence ? { kind, key, value, evidence } : [],
    ),
  );
  const [pins, images] = [pinned(survey), imaged(survey)];
  const projects = new Set(survey.manifests.map(({ file }) => folderOf(file.path)));
  const disputes = [...pins, ...images].flatMap((rival): Dispute[] => {
    const own = homeOf(rival);
    const folder = projects.has(own) ? own : own.replace(/(?<=^|\/)\.?docker\/$/, "");
    const surer = [...declared, ...(pins.includes(rival) ? [] : pins)].filter(({ key }) => key === rival.key);
    const beside = surer.filter((one) => homeOf(one) === folder);
    // As for a version manager, a pin above holds for a workspace that states nothing itself.
    const above = surer.filter((one) => pins.includes(one) && projects.has(folder) && folder.startsWith(homeOf(one)));
    const nearest = above.sort((a, b) => homeOf(b).length - homeOf(a).length).slice(0, 1);
    const holder = (beside.length > 0 ? beside : nearest).find((one) => !agree(one, rival));
    return holder ? [{ holder, rival, confidence: "medium" }] : [];
  });
  const standing = [...pins, ...images].filter((one) => !disputes.some(({ rival }) => rival === one));
  disputes.push(...againstReadmes(survey, [...declared, ...standing], projects));
  return {
    facts: standing.map(asFact),
    against: ({ facts }) => ({
      facts: uniqueBy(
        disputes.flatMap(({ holder, rival, confidence }) => [
          ...(facts.some((one) => claimOf(one) === claimOf(holder)) ? [] : [asFact(holder)]),
          { ...asFact(rival), confidence },
        ]),
        claimOf,
      ),
    }),
  };
}

function againstReadmes(survey: Survey, runtimes: Statement[], projects: ReadonlySet<string>): Dispute[] {
  const readmes = survey
    .files(/(?:^|\/)readme(?:[._-][a-z]{2}(?:[-_][a-z]{2})?)?(?:\.(?:md|markdown|rst|txt))?$/i)
    .filter(({ path }) => !path.includes("/") || projects.has(folderOf(path)));
  return readmes.flatMap((readme) =>
    [...groupBy(mentions(readme), ({ keys }) => keys[0]).values()].flatMap((said): Dispute[] => {
      const [{ keys, value, evidence }] = said;
      const actual = [...runtimes.filter(({ key }) => keys.includes(key)), ...packages(survey, keys)].filter((one) =>
        homeOf(one).startsWith(folderOf(readme.path)),
      );
      const [holder] = actual.sort((a, b) => homeOf(a).length - homeOf(b).length);
      // A README may speak of any one workspace, and of other versions besides the present one.
      if (!holder || actual.some((one) => said.some((mention) => agree(one, { ...one, ...mention })))) return [];
      return [{ holder, rival: { ...holder, value, evidence }, confidence: "low" }];
    }),
  );
}

function packages({ manifests }: Survey, names: string[]): Statement[] {
  return manifests.flatMap(({ file, dependencies, frameworks }) =>
    dependencies
      .filter(({ name }) => names.includes(name))
      .map((one) => ({
        kind: frameworks.includes(one) ? "framework" : "dependency",
        key: one.name,
        value: one.version,
        evidence: cite(file, one.line, one.name),
      })),
  );
}

/** What is no range, such as `latest`, disagrees with nothing. */
function agree(a: Statement, b: Statement): boolean {
  const [ours, theirs] = [a, b].map(({ kind, key, value, evidence }) => {
    const version = key === "java" ? value.replace(/\b1\.(?=[5-8]\b)/, "") : value;
    // A README that names a newer Java or Go than the floor names what the project runs on.
    return rangeOf(kind === "runtime" && FLOORS.test(evidence.path) ? `>=${version}` : version);
  });
  return !ours || !theirs || rangesMeet(ours, theirs, TWO_NUMBERS.includes(a.key) ? 2 : 1);
}

function claimOf({ kind, key, value }: Statement | FactDraft): string {
  return `${kind} ${key} ${value}`;
}

function asFact({ kind, key, value, evidence }: Statement): FactDraft {
  return fact(kind, key, value, evidence);
}
