import type { FactDraft } from "../../../reduce/shapes.js";
import type { SourceFile } from "../../../repo/cite.js";
import { languageOf } from "../../../repo/scope.js";
import { count } from "../../../text/locale.js";
import { type Found, fact } from "../facts.js";
import { CI_FILES, DEPLOYMENT_FILES, type KnownFile, TEST_FILE, UPDATE_FILES } from "../known/delivery.js";
import { OTHERS, SAFEGUARDS, type Safeguard } from "../known/safeguards.js";
import { declared } from "../known.js";
import { CODE_LINE, citeFirst, firstMatch } from "../lines.js";
import type { Survey } from "../survey.js";

/** How the product is secured and run. A safeguard is called absent only if nothing so much as names it. */

const NOT_PROGRAMS = [undefined, "CSS", "HTML", "SQL", "Prisma"];
const SETTINGS =
  /(?<!lock)\.(?:ya?ml|toml|properties|conf|tf|ini|erb|html?)$|(?:^|\/)(?:Caddyfile|(?:vercel|firebase|appsettings)\.json)$/;
/** Their words are about the build, or about the plan. */
const ASIDE = /(?:^|\/)(?:\.[^/]+|docs?|specs)\/|^\.[^/]+$/;
const DEPLOYS =
  /(?:^|\/)(?:k8s|kubernetes|helm|terraform|ansible|infra|infrastructure|\.ebextensions|deploy(?:ments?)?)\/|\.(?:tf|bicep|service|pubxml)$/;

export function find(survey: Survey): Found {
  const { paths, repo, say } = survey;
  const read = (wanted: readonly string[]) => wanted.flatMap((path) => repo.read(path) ?? []);
  const code = read(paths.filter((path) => !NOT_PROGRAMS.includes(languageOf(path))));
  const settings = read(paths.filter((path) => SETTINGS.test(path) && !ASIDE.test(path)));
  const pipelines = read(paths.filter((path) => CI_FILES.some(([pattern]) => pattern.test(path))));
  const orAbsent = (name: string, [en, ja]: Safeguard["sought"], found: FactDraft[]) =>
    found.length > 0 || code.length === 0
      ? found
      : [fact("not_found", name, say(`looked for ${en}`, `調べた対象: ${ja}`))];
  return {
    facts: [
      ...SAFEGUARDS.flatMap((one) => orAbsent(one.name, one.sought, signsOf(one, [...code, ...settings], survey))),
      ...orAbsent(
        "tests",
        ["test files, test folders and tests inside source files", "テストのファイル、フォルダー、ソース内のテスト"],
        tests(survey, code),
      ),
      ...orAbsent(
        "CI",
        [
          "the settings of GitHub Actions, GitLab CI, CircleCI, Jenkins and the like",
          "GitHub Actions、GitLab CI、CircleCI、Jenkins などの設定",
        ],
        known(survey, CI_FILES),
      ),
      ...orAbsent(
        "deployment",
        [
          "a Dockerfile, a host's settings, infrastructure code, or a step that deploys or publishes",
          "Dockerfile、ホスティングの設定、インフラの定義、デプロイや公開の手順",
        ],
        deployment(survey, pipelines),
      ),
      ...Object.entries(OTHERS).flatMap(([kind, table]) => declared(survey, kind, table)),
      ...known(survey, UPDATE_FILES),
    ],
  };
}

function signsOf(
  { name, kind, packages, builtIns, hint }: Safeguard,
  files: SourceFile[],
  survey: Survey,
): FactDraft[] {
  const { say } = survey;
  const used = builtIns.flatMap(([means, path, words]) => {
    const evidence = firstMatch(
      files.filter((file) => path.test(file.path)),
      words,
    );
    return evidence ? fact(kind, means, say(`${name}; used in the code`, "コードで使用"), evidence) : [];
  });
  const sure = [...declared(survey, kind, packages), ...used];
  if (sure.length > 0) return sure;
  // A file that is named for it is the better witness.
  const named = files.filter(({ path }) => hint.test(path));
  const evidence = firstMatch([...named, ...files], hint) ?? (named[0] && citeFirst(named[0], CODE_LINE));
  if (!evidence) return [];
  const value = say(
    "the code names it, but no known package or built-in provides it",
    "コードに記述はあるが、既知のパッケージや組み込み機能は見当たらない",
  );
  return [{ ...fact(kind, `${name} (unconfirmed)`, value, evidence), confidence: "low" }];
}

function known(survey: Survey, table: readonly KnownFile[]): FactDraft[] {
  return table.flatMap(([path, line, en, ja]) =>
    survey.files(path).flatMap((file) => {
      const evidence = citeFirst(file, line, CODE_LINE);
      return evidence ? fact("operations", file.path, survey.say(en, ja), evidence) : [];
    }),
  );
}

function tests({ repo, say }: Survey, code: SourceFile[]): FactDraft[] {
  const isProgram = (path: string) =>
    !NOT_PROGRAMS.includes(languageOf(path)) || /\.(?:bats|feature|ps1|t)$/.test(path);
  const paths = repo.files.filter((path) => TEST_FILE.test(path) && isProgram(path) && !path.endsWith("__init__.py"));
  for (const path of [...paths.filter((one) => /(?:test|spec)[^/]*$/i.test(one)), ...paths]) {
    const file = repo.read(path);
    const evidence = file && citeFirst(file, CODE_LINE);
    const value = say(count(paths.length, "file"), `${paths.length} ファイル`);
    if (evidence) return [fact("operations", "tests", value, evidence)];
  }
  const inline = firstMatch(
    code,
    /#\[(?:tokio::)?test\]|\bunittest\.TestCase\b|\bdoctest\.testmod\b|\bimport\.meta\.vitest\b/,
  );
  return inline ? [fact("operations", "tests", say("inside source files", "ソースファイル内"), inline)] : [];
}

function deployment(survey: Survey, pipelines: SourceFile[]): FactDraft[] {
  const files = known(survey, DEPLOYMENT_FILES);
  if (files.length > 0) return files;
  const scripts = survey.files(/(?:^|\/)(?:package\.json|[mM]akefile)$/);
  const [folder] = survey
    .files(DEPLOYS)
    .filter(({ path }) => !path.endsWith(".md") && !/(?:^|\/)(?:src|app|lib|internal)\//.test(path));
  const evidence =
    firstMatch(pipelines, /deploy|publish|gh-pages|gh-release|gh release|semantic-release|goreleaser|docker push/i) ??
    firstMatch(scripts, /"(?:deploy|release|publish)[\w:-]{0,40}":|^(?:deploy|release|publish)[\w-]{0,40}:/m) ??
    (folder && citeFirst(folder, CODE_LINE));
  const value = survey.say("a step or file that deploys or publishes", "デプロイまたは公開の手順");
  return evidence ? [{ ...fact("operations", "deployment", value, evidence), confidence: "medium" }] : [];
}
