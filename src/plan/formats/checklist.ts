/** Markdown checklists. Nesting gives parents. */
import MarkdownIt, { type Token } from "markdown-it";
import { InputError } from "../../errors.js";
import { isDistinctiveId } from "../keys.js";
import { badRow, checkNodeCount, type Row, type Sheet } from "./assemble.js";

const MAX_DEPTH = 32;
const BOX = /^\[([ xX✓✔\-~/\u3000]?)\](?![([])/;
const LEADING_ID = /^(?:\[([^\]\s]{2,40})\][:：]?|([^\s:：]{2,40})(?:[:：]| [-–—] ))\s*(?=\S)/;
const STRAY_TASK = /^\s*[-*+] \[[ xX]\]/;
const BULLET = /(?:[-*+]|\d{1,9}[.)])(?=\s|$)/g;
const BULLETS = new RegExp(`^(?:[ \\t>]{0,200}${BULLET.source}){1,${MAX_DEPTH}}`, "gm");
export const MARKS: Record<string, string> = { "-": "CANCELLED", "~": "CANCELLED", "/": "IN_PROGRESS" };

interface Item {
  readonly line: number;
  readonly parent?: Item;
  /** What stands in its checkbox, if it has one. */
  mark?: string;
  readonly lines: string[];
}

export function readChecklist(text: string, shown: string): Sheet {
  // Pasted from a web page or typed in haste, "-[ ]" and its kin are no list items to the parser.
  const items = itemsOf(text.replace(/\u00a0/g, " ").replace(/^([ \t]*[-*+])\u3000?(?=\[[ xX]?\])/gm, "$1 "), shown);
  if (items.length === 0) {
    throw new InputError("empty_plan", `${shown} holds no list. Write each node as "- [ ] Title".`);
  }
  // A plain bullet is a note on the task above it, unless it heads tasks or the file has no checkboxes at all.
  const hasBoxes = items.some((item) => item.mark !== undefined);
  const tasks = new Set<Item>();
  for (const item of items.filter((it) => !hasBoxes || it.mark !== undefined)) {
    for (let at: Item | undefined = item; at; at = at.parent) tasks.add(at);
  }
  for (const item of items.filter((it) => !tasks.has(it))) {
    let owner = item.parent;
    while (owner && !tasks.has(owner)) owner = owner.parent;
    owner?.lines.push(`- ${item.lines.join("\n")}`);
  }
  const rows = new Map<Item, Row>();
  for (const item of items.filter((it) => tasks.has(it))) {
    rows.set(item, taskOf(item, `${shown}:${item.line}`, item.parent && rows.get(item.parent)));
  }
  return { rows: [...rows.values()] };
}

/** One line may open many items, as `- - a` does, and the parser would hold them all. */
function checkBullets(text: string, shown: string): void {
  let count = 0;
  for (const [opening] of text.matchAll(BULLETS)) {
    count += opening.match(BULLET)?.length ?? 0;
    checkNodeCount(count, shown);
  }
}

function itemsOf(text: string, shown: string): Item[] {
  checkBullets(text, shown);
  const items: Item[] = [];
  const open: Item[] = [];
  for (const token of new MarkdownIt().parse(text, {})) {
    const item = open.at(-1);
    const isProse = token.type === "inline" || token.type === "code_block";
    const stray = isProse ? token.content.split("\n").findIndex((line) => STRAY_TASK.test(line)) : -1;
    if (stray >= 0) {
      const place = `${shown}:${(token.map?.[0] ?? 0) + stray + 1}`;
      throw badRow(place, "its indent keeps this task out of the list. Indent it two spaces more than its parent.");
    }
    if (token.type === "list_item_open") {
      const next = { line: (token.map?.[0] ?? 0) + 1, parent: item, lines: [] };
      items.push(next);
      // Deeper still, the parser would drop items without a word.
      if (open.push(next) > MAX_DEPTH) {
        throw badRow(`${shown}:${next.line}`, `it is nested deeper than the limit of ${MAX_DEPTH} levels. Flatten it.`);
      }
    } else if (token.type === "list_item_close") open.pop();
    else if (item && token.type === "inline") addText(item, token);
    else if (item && token.content !== "") item.lines.push(token.content.trimEnd());
  }
  return items;
}

function addText(item: Item, inline: Token): void {
  const children = inline.children ?? [];
  let text = children.map((child) => (child.type.endsWith("break") ? "\n" : child.content)).join("");
  const box = item.lines.length === 0 ? BOX.exec(inline.content) : null;
  if (box) [item.mark, text] = [box[1]?.trim(), text.replace(/^\[.?\]/, "")];
  const links = children.flatMap((child) => child.attrGet("href") ?? []).map(String);
  for (const line of [...text.split("\n"), ...links.filter((link) => !text.includes(link))])
    item.lines.push(line.trim());
}

function taskOf({ lines: [head = "", ...notes], mark }: Item, place: string, parent?: Row): Row {
  const lead = LEADING_ID.exec(head);
  const word = lead?.[1] ?? lead?.[2];
  const id = word !== undefined && isDistinctiveId(word) ? word : undefined;
  return {
    place,
    id,
    title: id ? head.slice(lead?.[0].length) : head,
    context: notes.join("\n").trim() || undefined,
    status: mark ? (MARKS[mark] ?? "DONE") : undefined,
    unchecked: mark === "",
    parent,
  };
}
