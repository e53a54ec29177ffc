import type { SourceFile } from "../../../repo/cite.js";
import { type Constants, settle } from "../conventions/constants.js";
import type { Entry, Expr } from "../syntax/syntax.js";
import { type Command, commandOf, constantOf, statementsIn } from "./calls.js";
import type { Declared } from "./records.js";

export interface Declaration extends Command {
  readonly file: SourceFile;
  readonly known: Constants;
}

/** What a model's body declares, with what its concerns declare for it. */
export function declarationsOf(
  model: Declared,
  concern: (name: string, within: string) => Declared | undefined,
): Declaration[] {
  const seen = new Set([model.name]);
  const read = (
    owner: Declared,
    script: readonly Expr[],
    known: Constants,
    inherited: readonly Entry[],
  ): Declaration[] =>
    script.flatMap(statementsIn).flatMap((node) => {
      if (node.type === "declare" && node.value) known.set(node.bindings[0]?.name ?? "", settle(node.value, known));
      const command = commandOf(node, known, inherited);
      if (!command) return [];
      const { name, block, entries, args } = command;
      if (block && (name === "with_options" || name === "included")) return read(owner, [block.body], known, entries);
      if (name !== "include") return { ...command, file: owner.file, known };
      return args.flatMap((arg) => {
        const module = concern(constantOf(arg), owner.name);
        if (!module || seen.has(module.name)) return [];
        seen.add(module.name);
        return read(module, module.code.body ?? [], known, []);
      });
    });
  return read(model, model.code.body ?? [], new Map(), []);
}
