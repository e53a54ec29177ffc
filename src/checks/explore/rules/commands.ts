import type { Evidence, FactDraft } from "../../../reduce/shapes.js";
import { cite, type SourceFile } from "../../../repo/cite.js";
import { folderOf } from "../../../repo/paths.js";
import { uniqueBy } from "../../../text/collections.js";
import { clip } from "../../../text/strings.js";
import { type Found, fact } from "../facts.js";
import { CODE_LINE, citeFirst } from "../lines.js";
import { jsonEntries } from "../manifests/json.js";
import type { Manifest } from "../manifests/manifest.js";
import { Toml } from "../manifests/toml.js";
import type { Survey } from "../survey.js";

/** Build and test commands other than npm's scripts, which come with their manifest. */

interface Project {
  has(path: string): boolean;
  uses(name: string): boolean;
}
type Commands = Record<string, string | false>;

/** What each ecosystem's own tool offers, by convention. */
const USUAL: Record<string, (project: Project) => Commands> = {
  go: () => ({ build: "go build ./...", test: "go test ./..." }),
  cargo: () => ({ build: "cargo build", test: "cargo test" }),
  dotnet: () => ({ build: "dotnet build", test: "dotnet test" }),
  maven({ has }) {
    const tool = has("mvnw") ? "./mvnw" : "mvn";
    return { build: `${tool} package`, test: `${tool} test` };
  },
  gradle({ has }) {
    const tool = has("gradlew") ? "./gradlew" : "gradle";
    return { build: `${tool} build`, test: `${tool} test` };
  },
  bundler: ({ has, uses }) => ({
    start: has("bin/rails") && "bin/rails server",
    test: uses("rspec") || uses("rspec-rails") ? "bundle exec rspec" : has("bin/rails") && "bin/rails test",
  }),
  composer: ({ has, uses }) => ({
    start: has("artisan") && "php artisan serve",
    test: uses("pestphp/pest") ? "vendor/bin/pest" : uses("phpunit/phpunit") && "vendor/bin/phpunit",
  }),
  python({ has, uses }) {
    const run = has("uv.lock") ? "uv run " : has("poetry.lock") ? "poetry run " : has("Pipfile") ? "pipenv run " : "";
    const manage = (task: string) => has("manage.py") && `${run}python manage.py ${task}`;
    return {
      start: manage("runserver"),
      test: uses("pytest") || uses("pytest-django") ? `${run}pytest` : has("tox.ini") ? "tox" : manage("test"),
    };
  },
};
/** Their tools build every module from the top. */
const NESTED = ["cargo", "dotnet", "maven", "gradle"];
const TASK_TABLES = [["scripts"], ["tool", "poe", "tasks"], ["tool", "pdm", "scripts"], ["tool", "taskipy", "tasks"]];
const MAX_TARGETS = 30;

export function find(survey: Survey): Found {
  const makefiles = survey.files(/(?:^|\/)(?:GNUmakefile|[mM]akefile|[jJ]ustfile)$/);
  const written = survey.manifests.flatMap(declared);
  const taken = new Set(written.map(({ key }) => key));
  return { facts: [...written, ...usual(survey).filter(({ key }) => !taken.has(key)), ...makefiles.flatMap(targets)] };
}

function script(name: string, folder: string, command: string, evidence: Evidence): FactDraft {
  return fact("script", folder === "" ? name : `${name} (${folder.slice(0, -1)})`, clip(command, 200), evidence);
}

function usual({ manifests, paths, repo }: Survey): FactDraft[] {
  const solutions = paths.filter((path) => /\.slnx?$/.test(path)).map(folderOf);
  const homeOf = ({ ecosystem, file: { path } }: Manifest) =>
    (ecosystem === "dotnet" ? solutions.find((folder) => path.startsWith(folder)) : undefined) ??
    folderOf(path).replace(/(?<=^|\/)(?:requirements|gradle)\/$/, "");
  const roots = uniqueBy(manifests, (one) => `${one.ecosystem} ${homeOf(one)}`);
  return roots.flatMap((manifest) => {
    const { ecosystem } = manifest;
    const [folder, commandsOf] = [homeOf(manifest), USUAL[ecosystem]];
    if (!commandsOf) return [];
    const kin = manifests.filter((one) => one.ecosystem === ecosystem && folder.startsWith(homeOf(one)));
    const here = kin.filter(
      (one) => homeOf(one) === folder && (one.dependencies.length > 0 || !one.file.path.endsWith(".json")),
    );
    if (NESTED.includes(ecosystem) && kin.some((one) => homeOf(one) !== folder)) return [];
    const evidence = here[0] && citeFirst(here[0].file, /^<project\b/i, CODE_LINE);
    const commands = commandsOf({
      has: (path) => repo.has(folder + path),
      uses: (wanted) => here.some(({ dependencies }) => dependencies.some(({ name }) => name === wanted)),
    });
    return Object.entries(commands).flatMap(([name, command]) =>
      command && evidence ? { ...script(name, folder, command, evidence), confidence: "medium" as const } : [],
    );
  });
}

function declared({ file, ecosystem }: Manifest): FactDraft[] {
  const named = (name: string, command: string, line: number) =>
    command === "" ? [] : script(name, folderOf(file.path), command, cite(file, line, name));
  if (ecosystem === "composer") {
    const entries = jsonEntries(file);
    const lists = ["build", "test", "dev", "lint"].flatMap((name) => {
      const steps = entries("scripts", name);
      return steps[0] ? { name, value: steps.map(({ value }) => value).join(" && "), line: steps[0].line } : [];
    });
    return [...entries("scripts"), ...lists]
      .filter(({ name }) => !/^(?:pre|post)-/.test(name))
      .flatMap(({ name, value, line }) => named(name, value, line));
  }
  if (!/(?:pyproject\.toml|Pipfile)$/.test(file.path)) return [];
  const toml = new Toml(file);
  return TASK_TABLES.flatMap((path) => toml.dependencies(...path)).flatMap((one) =>
    named(one.name, one.version, one.line),
  );
}

/** The targets that name a task rather than a file, each with the first line of its recipe. */
function targets(file: SourceFile): FactDraft[] {
  const tool = /justfile$/i.test(file.path) ? "just" : "make";
  const found = file.lines.flatMap((text, index) => {
    const [, name, rest = ""] = /^([A-Za-z][\w-]{0,60}) {0,9}:(?![:=])([^=#]*)(?:#|$)/.exec(text) ?? [];
    if (!name) return [];
    const next = file.lines.slice(index + 1, index + 9);
    const end = next.findIndex((line) => /^[^\s#]/.test(line));
    const recipe = next.slice(0, end < 0 ? undefined : end).map((line) => line.trim().replace(/^[@-]+/, ""));
    const command = recipe.find((line) => line !== "" && !/^(?:#|echo\b|printf\b)/.test(line)) ?? rest.trim();
    return script(`${tool} ${name}`, folderOf(file.path), command, cite(file, index + 1));
  });
  const isMain = ({ key }: FactDraft) => Number(/^\w+ (?:all|build|test|check|lint|run|dev)(?: |$)/.test(key));
  return found.sort((a, b) => isMain(b) - isMain(a)).slice(0, MAX_TARGETS);
}
