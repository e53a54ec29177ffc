import { posix } from "node:path";
import type { SourceFile } from "../../../repo/cite.js";
import { groupBy } from "../../../text/collections.js";
import type { Parse } from "../syntax/parser.js";
import { classesIn, lastName } from "../syntax/read.js";
import { type Class, nameOf, OTHER } from "../syntax/syntax.js";

export interface Declared {
  readonly file: SourceFile;
  readonly code: Class;
}

export interface Model extends Declared {
  readonly parent?: Model;
}

const ROOT =
  /^(?:Illuminate\\(?:Database\\Eloquent\\(?:Model|Relations\\(?:Morph)?Pivot)|Foundation\\Auth\\User|Notifications\\DatabaseNotification)|Eloquent|(?:Jenssegers\\Mongodb|MongoDB\\Laravel)\\(?:Eloquent\\Model|Auth\\User))$/;
/** A package's model that the app extends, such as Spatie's Role or Jetstream's Team. */
const PACKAGED = /\\Models?(?:\\|$)|^Laravel\\(?:Jetstream|Sanctum|Passport|Cashier)\\/;
const IN_MODELS = /(?:^|\/)Models\//;

export function mayHoldModel({ path, text }: SourceFile): boolean {
  const hint =
    /Eloquent\\(?:Model\b|Relations\\(?:Morph)?Pivot|\{)|Auth\\User\b|\bEloquent\b(?!\\)|\\DatabaseNotification\b/;
  return (
    /\bextends\b/.test(text) &&
    (IN_MODELS.test(path) || (hint.test(text) && !/\bextends\s{1,9}(?:Controller|Factory|Resource)\b/.test(text)))
  );
}

/** Finds a class in the file that is named after it, as Composer does. */
export function classFinder(files: readonly SourceFile[], parse: Parse): (name: string) => Declared | undefined {
  const byName = groupBy(files, ({ path }) => posix.basename(path, ".php"));
  return (name) =>
    (byName.get(name.slice(name.lastIndexOf("\\") + 1)) ?? []).flatMap((file) =>
      classesIn(parse(file)).flatMap((code) => (code.name === name ? { file, code } : [])),
    )[0];
}

/** Every class that descends from Eloquent's. Beyond `starts`, only a file that names a known model as a parent is parsed. */
export function modelsIn(files: readonly SourceFile[], starts: readonly SourceFile[], parse: Parse): Model[] {
  const heirs = groupBy(files, ({ text }) => parentOf(text));
  const classNamed = classFinder(files, parse);
  const models = new Map<Class, Model>();
  const byName = new Map<string, Model>();
  const queue = [...starts];
  for (const file of queue) {
    for (const code of classesIn(parse(file))) {
      const base = nameOf(code.parent ?? OTHER);
      if (!code.name || models.has(code)) continue;
      const parent = byName.get(base);
      const isPackaged =
        IN_MODELS.test(file.path) && PACKAGED.test(base) && base.split("\\")[0] !== code.name.split("\\")[0];
      if (!parent && !ROOT.test(base) && !(isPackaged && !classNamed(base))) continue;
      const model = { file, code, parent: ROOT.test(base) ? undefined : parent };
      models.set(code, model);
      byName.set(code.name, model);
      queue.push(...(heirs.get(lastName({ type: "name", name: code.name })) ?? []));
    }
  }
  return [...models.values()];
}

/** The last word of the parent's own name, behind any alias. */
function parentOf(text: string): string | undefined {
  const [, name] = /\bclass\s{1,9}\w{1,200}\s{1,20}extends\s{1,9}(?:\w{0,100}\\){0,20}(\w{1,200})/.exec(text) ?? [];
  const aliases = name ? [...text.matchAll(/\\(\w{1,200}) as (\w{1,200})/g)] : [];
  return aliases.find(([, , alias]) => alias === name)?.[1] ?? name;
}
