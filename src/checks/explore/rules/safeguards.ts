import type { FactDraft } from "../../../reduce/shapes.js";
import { count } from "../../../text/locale.js";
import { type Found, fact } from "../facts.js";
import { CI_FILES, DEPLOYMENT_FILES, type KnownFile, TEST_FILE, UPDATE_FILES } from "../known/delivery.js";
import { OTHERS, SAFEGUARDS, type Safeguard } from "../known/safeguards.js";
import { declared } from "../known.js";
import { CODE_LINE, citeFirst, firstMatch } from "../lines.js";
import type { Survey } from "../survey.js";

/** How the product is secured and run. A safeguard is called absent only if nothing so much as names it. */

const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|py|go|rs|java|kt|scala|rb|php|cs|c|cc|cpp|cxx|hpp|swift|dart|exs?|hs|cljs?|lua|sh|bash)$/;
/** Those in hidden folders and among the documents are about the build, or about the plan. */
const SETTINGS =
  /^(?!(?:.*\/)?(?:\.[^/]|docs?\/|specs\/)).*(?:(?<!lock)\.(?:ya?ml|toml|properties|conf|tf|ini|erb|html?)|Caddyfile|\b(?:vercel|firebase|appsettings)\.json)$/;
const INLINE_TEST = /#\[(?:tokio::)?test\]|\bunittest\.TestCase\b|\bdoctest\.testmod\b|\bimport\.meta\.vitest\b/;
const DEPLOYS =
  /(?:^|\/)(?:k8s|kubernetes|helm|terraform|ansible|infra|infrastructure|\.ebextensions|deploy(?:ments?)?)\/|\.(?:tf|bicep|service|pubxml)$/;

export function find(survey: Survey): Found {
  const { paths, say } = survey;
  const hasCode = paths.some((path) => CODE.test(path));
  const orAbsent = (name: string, [en, ja]: Safeguard["sought"], found: FactDraft[]) =>
    found.length > 0 || !hasCode ? found : [fact("not_found", name, say(`looked for ${en}`, `調べた対象: ${ja}`))];
  return {
    facts: [
      ...SAFEGUARDS.flatMap((one) => orAbsent(one.name, one.sought, signsOf(one, survey))),
      ...orAbsent(
        "tests",
        ["test files, test folders and tests inside source files", "テストのファイル、フォルダー、ソース内のテスト"],
        tests(survey),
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
        deployment(survey),
      ),
      ...Object.entries(OTHERS).flatMap(([kind, table]) => declared(survey, kind, table)),
      ...known(survey, UPDATE_FILES),
    ],
  };
}

function signsOf({ name, kind, packages, builtIns, hint }: Safeguard, survey: Survey): FactDraft[] {
  const { say } = survey;
  const used = builtIns.flatMap(([means, path, words]) => {
    const evidence = firstMatch(survey.files(path, words), words);
    return evidence ? fact(kind, means, say(`${name}; used in the code`, "コードで使用"), evidence) : [];
  });
  const sure = [...declared(survey, kind, packages), ...used];
  if (sure.length > 0) return sure;
  // A file that is named for it is the better witness.
  const named = survey.repo.read(survey.paths.find((path) => CODE.test(path) && hint.test(path)) ?? "");
  const evidence =
    (named && (firstMatch([named], hint) ?? citeFirst(named, CODE_LINE))) ??
    firstMatch(survey.files(CODE, hint), hint) ??
    firstMatch(survey.files(SETTINGS, hint), hint);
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

function tests(survey: Survey): FactDraft[] {
  const { repo, say } = survey;
  const isProgram = (path: string) => CODE.test(path) || /\.(?:bats|feature|ps1|t)$/.test(path);
  const paths = repo.files.filter((path) => TEST_FILE.test(path) && isProgram(path) && !path.endsWith("__init__.py"));
  for (const path of [...paths.filter((one) => /(?:test|spec)[^/]*$/i.test(one)), ...paths]) {
    const file = repo.read(path);
    const evidence = file && citeFirst(file, CODE_LINE);
    const value = say(count(paths.length, "file"), `${paths.length} ファイル`);
    if (evidence) return [fact("operations", "tests", value, evidence)];
  }
  const inline = firstMatch(survey.files(CODE, INLINE_TEST), INLINE_TEST);
  return inline ? [fact("operations", "tests", say("inside source files", "ソースファイル内"), inline)] : [];
}

function deployment(survey: Survey): FactDraft[] {
  const files = known(survey, DEPLOYMENT_FILES);
  if (files.length > 0) return files;
  const pipelines = CI_FILES.flatMap(([path]) => survey.files(path));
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
