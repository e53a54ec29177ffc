import type { Evidence } from "../../../reduce/shapes.js";
import type { SourceFile } from "../../../repo/cite.js";
import { uniqueBy } from "../../../text/collections.js";
import { type Found, fact } from "../facts.js";
import { citeWords, isComment } from "../lines.js";
import { prismaBlocks } from "../prisma.js";
import type { Survey } from "../survey.js";
import { itemsOf, keyOf, lastName, literalOf, optionOf } from "../syntax/read.js";
import { type Class, type Expr, nameOf, walk } from "../syntax/syntax.js";

/** The names of environment variables. A line may hold a default value as well, so each quote stops at the name. */

interface Use {
  readonly name: string;
  readonly line: number;
  /** The name as the line has it, where that differs. */
  readonly written?: string;
}

const HOLDER = /^(?:(?:process|import\.meta|Bun)\.env|(?:os\.)?environ|ENV|\$_ENV)$/;
/** Only an upper-case name counts here, since `env` and `config` may be anything. */
const READER =
  /^(?:(?:os\.|System\.)?getenv|(?:os\.)?environ\.(?:get|setdefault)|os\.(?:Getenv|LookupEnv)|ENV\.fetch|Deno\.env\.get|env(?:\.(?:str|int|bool|list|float|url|db))?|config|(?:this\.)?configService\.get(?:OrThrow)?)$/;
const CODE = /(?<!\.d)\.(?:[cm]?[jt]s|[jt]sx|py|go|java|rb|php)$/;
/** A cheap look for the names that a file may read. A line that starts as a comment gives none. */
const NAMED =
  /(?:(?:[gG]etenv|LookupEnv|\bconfig|configService\.get(?:OrThrow)?(?:<\w{1,20}>)?|(?:\benv|environ|ENV)(?:\.\w{1,12})?)\(\s{0,40}["'`](?=[A-Z])|(?:env|environ|ENV)\[["'`]|(?:process|meta|Bun)\.env\??\.)(?<!^[ \t]{0,40}(?:\/\/|#|\*).{0,200})(\w+)/gm;
/** These give names that no pattern can pick out. */
const IN_BULK = /\}\s{0,9}=\s{0,9}(?:process|import\.meta|Bun)\.env\b|\bBaseSettings\b/;
/** Files that read each name are parsed up to this number. More would only add citations. */
const WITNESSES = 2;

/** Placeholders in Spring's settings and annotations, and in Rails' YAML. */
const PLACEHOLDERS: [path: RegExp, name: RegExp][] = [
  [/(?:^|\/)(?:application|bootstrap)[\w-]*\.(?:properties|ya?ml)$/, /\$\{([A-Z][A-Z\d_]+)(?=[:}])/g],
  [/\.(?:java|kt)$/, /@Value\("\\?\$\{([A-Z][A-Z\d_]+)(?=[:}])/g],
  [/(?:^|\/)config\/[\w/]+\.yml$/, /\bENV(?:\[|\.fetch\()["']([A-Z][A-Z\d_]+)/g],
];

export async function find(survey: Survey): Promise<Found> {
  const value = survey.say("environment variable", "環境変数");
  const files = worthParsing(survey);
  const parse = await survey.parser(files);
  const read = files.flatMap((file) =>
    uniqueBy(walk(parse(file)).flatMap(usesIn), ({ name }) => name).flatMap((use) => placed(file, use)),
  );
  const inSchemas = prismaBlocks(survey).flatMap(({ file, rows }) =>
    rows.flatMap(({ text, line }) => placed(file, { name: /\benv\("(\w{1,200})"\)/.exec(text)?.[1] ?? "", line })),
  );
  const inSettings = PLACEHOLDERS.flatMap(([path, pattern]) =>
    survey.files(path, pattern).flatMap((file) =>
      file.lines.flatMap((text, index) =>
        [...(isComment(text) ? [] : text.matchAll(pattern))].map(([words, name = ""]) => ({
          name,
          evidence: citeWords(file, index + 1, words),
        })),
      ),
    ),
  );
  return {
    facts: [...read, ...inSchemas, ...inSettings].map(({ name, evidence }) => fact("config", name, value, evidence)),
  };
}

function worthParsing(survey: Survey): SourceFile[] {
  const seen = new Map<string, number>();
  const witnesses = [...survey.matches(CODE, NAMED)].flatMap(([path, names]) => {
    const wanted = [...new Set(names)].filter((name) => (seen.get(name) ?? 0) < WITNESSES);
    for (const name of wanted) seen.set(name, (seen.get(name) ?? 0) + 1);
    return (wanted.length > 0 && survey.repo.read(path)) || [];
  });
  return [...new Set([...witnesses, ...survey.files(CODE, IN_BULK)])];
}

function usesIn(node: Expr): Use[] {
  if (node.type === "member" && node.key.type === "text" && HOLDER.test(nameOf(node.object))) {
    const name = node.key.text;
    // Ruby's `ENV.to_h` is a method, and npm's `npm_config_user` a variable.
    const isVariable = /^[A-Z_]\w*$/.test(name) || (name.includes("_") && nameOf(node.object).endsWith(".env"));
    return isVariable ? [{ name, line: node.line }] : [];
  }
  if (node.type === "call") {
    const name = node.args[0]?.type === "text" ? node.args[0].text : "";
    return /^[A-Z][A-Z\d_]+$/.test(name) && READER.test(nameOf(node.callee)) ? [{ name, line: node.line }] : [];
  }
  if (node.type === "class")
    return [node.parent ?? [], node.mixins ?? []].flat().some(isSettings) ? settingsOf(node) : [];
  if (node.type !== "declare" || !node.value || !HOLDER.test(nameOf(node.value))) return [];
  return node.bindings.flatMap(({ path: [name], line }) => (name && /^[A-Z_]\w*$|_/.test(name) ? { name, line } : []));
}

function isSettings(base: Expr): boolean {
  return lastName(base) === "BaseSettings";
}

/** Pydantic reads each field from the variable of its name, in upper case by custom, after the class's prefix. */
function settingsOf({ members }: Class): Use[] {
  const member = (list: Class["members"], name: string) => list.find((one) => keyOf(one) === name)?.value;
  const old = member(members, "Config");
  const prefix =
    old?.type === "class" ? member(old.members, "env_prefix") : optionOf(member(members, "model_config"), "env_prefix");
  return members.flatMap((field) => {
    const written = keyOf(field) ?? "";
    if (
      !field.annotation ||
      !field.line ||
      /^_|^model_config$/.test(written) ||
      /ClassVar|Settings$/.test(field.annotation)
    )
      return [];
    const [alias] = ["validation_alias", "alias", "env"].flatMap(
      (key) => literalOf(itemsOf(optionOf(field.value, key))[0]) ?? [],
    );
    return { name: (alias ?? `${literalOf(prefix) ?? ""}${written}`).toUpperCase(), written, line: field.line };
  });
}

function placed(file: SourceFile, { name, line, written = name }: Use): { name: string; evidence: Evidence }[] {
  // A long call may put its argument on the next line.
  const at = [line, line + 1].find((number) => file.lines[number - 1]?.includes(written));
  if (name === "" || !at) return [];
  const text = file.lines[at - 1] ?? "";
  const start = text.indexOf(written);
  const before = /[\w.$]{0,40}(?:[[(]["'])?$/.exec(text.slice(Math.max(0, start - 42), start))?.[0] ?? "";
  const after = /["']$/.test(before) ? (/^["'][\])]?/.exec(text.slice(start + written.length))?.[0] ?? "") : "";
  return [{ name, evidence: { path: file.path, line: at, quote: before + written + after } }];
}
