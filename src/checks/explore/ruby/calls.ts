import { type Constants, type Options, optionsOf, settleAll, settleEntries } from "../conventions/constants.js";
import { type Entry, type Expr, type Fn, nameOf } from "../syntax/syntax.js";

/** A call as Ruby's declarations are written: `has_many :a, :b, through: :c do … end`. */
export interface Command {
  readonly receiver?: Expr;
  readonly name: string;
  readonly args: readonly Expr[];
  readonly entries: readonly Entry[];
  readonly options: Options;
  readonly block?: Fn;
  /** 0 for a bare word. */
  readonly line: number;
}

export function commandOf(node: Expr, known: Constants, inherited: readonly Entry[] = []): Command | undefined {
  if (node.type !== "call" && node.type !== "member" && node.type !== "name") return undefined;
  const callee = node.type === "call" ? node.callee : node;
  const args = node.type === "call" ? settleAll(node.args, known) : [];
  const last = args.at(-1);
  const block = last?.type === "function" ? last : undefined;
  const entries = [
    ...inherited,
    ...args.flatMap((arg) => (arg.type === "object" ? arg.entries : [])),
    ...settleEntries((node.type === "call" && node.named) || [], known),
  ];
  return {
    receiver: callee.type === "member" ? callee.object : undefined,
    name: callee.type === "member" && callee.key.type === "text" ? callee.key.text : nameOf(callee),
    args: args.filter((arg) => arg !== block && arg.type !== "object"),
    entries,
    options: optionsOf({ type: "object", entries }),
    block,
    line: node.type === "name" ? 0 : node.line,
  };
}

/** The statements of a body, with both sides of each branch. */
export function statementsIn(node: Expr): Expr[] {
  return node.type === "block" || node.type === "other" || node.type === "either"
    ? node.parts.flatMap(statementsIn)
    : [node];
}

export function constantOf(node: Expr | undefined): string {
  return node ? nameOf(node).replaceAll(".", "::") : "";
}
