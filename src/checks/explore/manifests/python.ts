import { cite, type SourceFile } from "../../../repo/cite.js";
import { fact } from "../facts.js";
import { lineFinder } from "../lines.js";
import type { Contents, Dependency, Ecosystem } from "./manifest.js";
import { Toml } from "./toml.js";

export const python: Ecosystem = {
  name: "python",
  path: /(?:^|\/)(?:pyproject\.toml|Pipfile|setup\.(?:py|cfg)|(?:(?:dev|test)[-_])?requirements(?:[-_.][\w.-]{1,40}|\/[\w-]{1,40})?\.txt)$/,
  frameworks:
    "django djangorestframework flask fastapi starlette tornado sanic litestar aiohttp falcon pyramid quart django-ninja streamlit gradio sqlalchemy flask-sqlalchemy sqlmodel peewee tortoise-orm",
  read(file) {
    if (file.path.endsWith(".py")) return readSetup(file);
    if (file.path.endsWith(".cfg")) return readConfig(file);
    return file.path.endsWith(".txt") ? readList(file) : readToml(file);
  },
};

/** Only lists that are written out, in the call or in a variable that it names: the script is never run. */
function readSetup(file: SourceFile): Contents {
  const lineAt = lineFinder(file.text);
  const tokens = [...file.text.matchAll(/#.*|"""[\s\S]*?(?:"""|$)|"[^"\n]*"|'[^'\n]*'|\w+|\S/g)].filter(
    ([text]) => !text.startsWith("#"),
  );
  const at = (index: number) => tokens[index]?.[0] ?? "";
  const valuesOf = (name: string) => tokens.flatMap((_, i) => (at(i) === name && at(i + 1) === "=" ? i + 2 : []));
  const stringsOf = (name: string) => {
    const starts = valuesOf(name).slice(0, 4);
    return starts
      .flatMap((start) => (/^\w/.test(at(start)) ? valuesOf(at(start)).slice(0, 1) : start))
      .flatMap((start) => {
        const strings: { text: string; line: number }[] = [];
        let [depth, calls] = [0, 0];
        for (let i = start; i < tokens.length && (i === start || depth > 0); i++) {
          depth += Number("[{".includes(at(i))) - Number("]}".includes(at(i)));
          calls += Number(at(i) === "(") - Number(at(i) === ")");
          if (/^["']/.test(at(i)) && at(i + 1) !== ":" && calls === 0 && !/^\w+\[$/.test(at(i - 2) + at(i - 1)))
            strings.push({ text: at(i).slice(1, -1), line: lineAt(tokens[i]?.index ?? 0) });
        }
        return strings;
      });
  };
  return {
    dependencies: ["install_requires", "tests_require", "extras_require"]
      .flatMap(stringsOf)
      .flatMap(({ text, line }) => requirement(text, line)),
    facts: stringsOf("python_requires").map(({ text, line }) => fact("runtime", "python", text, cite(file, line))),
  };
}

function readConfig(file: SourceFile): Contents {
  const contents: Contents = { dependencies: [], facts: [] };
  let [section, key] = ["", ""];
  for (const [index, whole] of file.lines.entries()) {
    const text = whole.split("#", 1)[0] ?? "";
    const setting = /^([\w.-]{1,100})[ \t]{0,40}[=:](.*)/.exec(text);
    if (text.startsWith("[")) [section, key] = [text.trim(), ""];
    else if (setting) key = setting[1]?.replaceAll("-", "_") ?? "";
    const value = (setting?.[2] ?? text).trim();
    if (section === "[options.extras_require]" || (section === "[options]" && key === "install_requires"))
      contents.dependencies.push(...requirement(value, index + 1));
    else if (section === "[options]" && key === "python_requires" && value)
      contents.facts.push(fact("runtime", "python", value, cite(file, index + 1)));
  }
  return contents;
}

function readList(file: SourceFile): Contents {
  const rows = file.lines
    .map((text, index) => ({ text: text.split(/(?:^|\s)(?:#|--?[a-z]|\\$)/, 1)[0]?.trim() ?? "", line: index + 1 }))
    .filter(({ text }) => text !== "" && !/^[./]|^[\w+]{1,20}:/.test(text));
  const dependencies = rows.flatMap(({ text, line }) => requirement(text, line));
  // A file of this name may as well hold a product's requirements in prose.
  return { dependencies: dependencies.length * 2 > rows.length ? dependencies : [], facts: [] };
}

function readToml(file: SourceFile): Contents {
  const toml = new Toml(file);
  const lists = [
    ["project", "dependencies"],
    ["tool", "uv", "dev-dependencies"],
    ...[["project", "optional-dependencies"], ["dependency-groups"]].flatMap((table) =>
      toml.keys(...table).map((group) => [...table, group]),
    ),
  ];
  const listed = lists.flatMap((path) =>
    [toml.at(...path)].flat().flatMap((text) => {
      if (typeof text !== "string") return [];
      const table = path.slice(0, -1).join(".");
      const line = toml.lineOf(table, `"${text}"`) ?? toml.lineOf(table, text.split(";", 1)[0] ?? text);
      return line ? requirement(text, line) : [];
    }),
  );
  const tabled = [
    ["packages"],
    ["dev-packages"],
    ["tool", "poetry", "dependencies"],
    ["tool", "poetry", "dev-dependencies"],
    ...toml.keys("tool", "poetry", "group").map((group) => ["tool", "poetry", "group", group, "dependencies"]),
  ].flatMap((path) => toml.dependencies(...path));
  const runtime =
    toml.dependencies("project").find(({ name }) => name === "requires-python") ??
    tabled.find(({ name }) => name === "python") ??
    toml.dependencies("requires").find(({ name }) => name === "python_version");
  return {
    dependencies: [...listed, ...tabled.filter(({ name }) => name !== "python")].map((one) => ({
      ...one,
      name: one.name.toLowerCase().replace(/[_.]/g, "-"),
    })),
    facts: runtime ? [fact("runtime", "python", runtime.version, cite(file, runtime.line))] : [],
  };
}

/** `name[extras] >= 1.0 ; markers`, with the name in the form that PyPI compares. */
function requirement(text: string, line: number): Dependency[] {
  const [, name, rest = ""] = /^([A-Za-z0-9][\w.-]{0,99}) {0,40}(?:\[[^\]]{0,200}\])?([^;]*)/.exec(text.trim()) ?? [];
  const version = rest.replace(/[()]/g, "").trim();
  if (!name || !/^(?:[<>=!~@]|$)/.test(version)) return [];
  return [{ name: name.toLowerCase().replace(/[_.]/g, "-"), version, line }];
}
