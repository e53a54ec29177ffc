import type { FactDraft } from "../../../reduce/shapes.js";
import { cite, type SourceFile } from "../../../repo/cite.js";
import { type Found, fact } from "../facts.js";
import { prismaBlocks } from "../prisma.js";
import type { Survey } from "../survey.js";
import { SCRIPT } from "../syntax/languages.js";
import { type Expr, nameOf, walk } from "../syntax/syntax.js";

const HOLDERS = ["process.env", "import.meta.env", "Bun.env"];

export async function find(survey: Survey): Promise<Found> {
  const facts: FactDraft[] = [];
  const add = (file: SourceFile, name: string, line: number) => {
    const whole = cite(file, line, name);
    // The rest of the line may hold a default value, so the quote stops at the name.
    const forms = [...HOLDERS.map((holder) => `${holder}.${name}`), `env("${name}")`, name];
    const quote = forms.find((form) => file.lines[line - 1]?.includes(form));
    if (quote) facts.push(fact("config", name, survey.say("environment variable", "環境変数"), { ...whole, quote }));
  };
  for (const file of survey.files(SCRIPT).filter(({ text }) => HOLDERS.some((holder) => text.includes(holder)))) {
    const script = (await survey.parser([file]))(file);
    for (const { name, line } of walk(script).flatMap(variablesIn))
      if (/^[A-Z_]\w*$|_/.test(name)) add(file, name, line);
  }
  for (const { file, rows } of prismaBlocks(survey)) {
    for (const { text, line } of rows) {
      const name = /\benv\("(\w{1,200})"\)/.exec(text)?.[1];
      if (name) add(file, name, line);
    }
  }
  return { facts };
}

function variablesIn(node: Expr): { name: string; line: number }[] {
  if (node.type === "member" && node.key.type === "text" && HOLDERS.includes(nameOf(node.object))) {
    return [{ name: node.key.text, line: node.line }];
  }
  if (node.type !== "declare" || !node.value || !HOLDERS.includes(nameOf(node.value))) return [];
  return node.bindings.flatMap(({ path: [name], line }) => (name ? { name, line } : []));
}
