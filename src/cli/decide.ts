/** `approve`, `reject` and `undo` without an id, in a terminal: one diff at a time. Each answer is stored at once. */
import { EXIT, InputError } from "../errors.js";
import { openBacklog } from "../ops/handlers/plan.js";
import type { StoredDiff } from "../plan/shapes.js";
import { withPreviews } from "../report/preview.js";
import { diffText } from "../report/terminal/plan.js";
import { inspectRuns } from "../run/inspect.js";
import { maskSecrets } from "../text/secrets.js";
import { fold, oneLine } from "../text/strings.js";
import { contextOf } from "./context.js";
import type { Flags } from "./flags.js";
import { print } from "./output.js";
import { promptLine } from "./prompt.js";

type Project = ReturnType<typeof openBacklog>;

/** The person: what they are shown, and what they type. `undefined` is Ctrl-C or Ctrl-D. */
interface Terminal {
  show(lines: readonly string[]): void;
  ask(prompt: string): Promise<string | undefined>;
}

const CONSOLE: Terminal = { show: (lines) => print(process.stderr, lines), ask: promptLine };

export async function decideOneByOne(
  command: "approve" | "reject" | "undo",
  flags: Flags & { readonly comment?: string },
  terminal = CONSOLE,
): Promise<number> {
  const project = openBacklog(contextOf(flags));
  const walk = command === "undo" ? undoInTurn : decideInTurn;
  await walk(project, { comment: flags.comment && maskSecrets(flags.comment) }, terminal);
  return EXIT.ok;
}

async function decideInTurn(project: Project, note: { comment?: string }, terminal: Terminal): Promise<void> {
  const { backlog, say, work } = project;
  const queue = backlog.diffs().flatMap((diff) => (diff.status === "pending" ? diff.diff_id : []));
  const prompt = say(
    "[a]pprove, [r]eject, [s]kip, [u]ndo the last, [q]uit: ",
    "[a] 承認、[r] 却下、[s] スキップ、[u] 直前を取り消す、[q] 終了: ",
  );
  const lastPrompt = say(
    "That was the last. [u]ndo the last, or Enter to finish: ",
    "以上です。[u] 直前を取り消す、Enter で終了: ",
  );
  const decided: string[] = [];
  for (let at = 0; at < queue.length || decided.length > 0; ) {
    const id = queue[at];
    // Read again each time: the last answer, or another terminal, may have changed it.
    const diff = backlog.diffs().find((it) => it.diff_id === id);
    if (diff && diff.status !== "pending") {
      at++;
      continue;
    }
    if (diff) terminal.show(card(project, diff, `${at + 1}/${queue.length}`));
    const choice = diff
      ? await choose(terminal, prompt, { a: "approve y yes", r: "reject", s: "skip", u: "undo", q: "quit" })
      : await choose(terminal, lastPrompt, { u: "undo", q: "quit " });
    if (choice === "q") break;
    if (choice === "s") at++;
    else if (choice === "u") {
      const last = decided.at(-1);
      if (last === undefined) terminal.show([say("Nothing has been decided here yet.", "まだ何も判断していません。")]);
      else if (await attempt(terminal, () => backlog.undo([last], note))) at = queue.indexOf(decided.pop() as string);
    } else if (id && (await attempt(terminal, () => backlog[choice === "a" ? "approve" : "reject"]([id], note)))) {
      decided.push(id);
      at++;
    }
  }
  const now = backlog.diffs().filter((diff) => diff.status === "pending" || decided.includes(diff.diff_id));
  const [applied, rejected, pending] = ["applied", "rejected", "pending"].map(
    (status) => now.filter((diff) => diff.status === status).length,
  );
  const requests = inspectRuns(work, () => {}).flatMap(({ state }) => [...state.approvals.values()]);
  terminal.show([
    queue.length === 0
      ? say("No diff awaits a decision.", "判断待ちの Diff はありません。")
      : say(
          `Approved ${applied}, rejected ${rejected}, still pending ${pending}.`,
          `承認 ${applied} 件、却下 ${rejected} 件、判断待ち ${pending} 件。`,
        ),
    ...requests
      .filter(({ state }) => state === "pending")
      .map(({ id, description }) =>
        oneLine(
          say(
            `A run waits too. Name ${id} to answer: ${description}`,
            `実行も判断を待っています。${id} を指定して回答してください: ${description}`,
          ),
        ),
      ),
  ]);
}

/** From the latest decision backwards, which is the order in which they can be undone. */
async function undoInTurn(project: Project, note: { comment?: string }, terminal: Terminal): Promise<void> {
  const { backlog, say } = project;
  const queue = backlog.decided;
  const prompt = say("[u]ndo, [s]kip, [q]uit: ", "[u] 取り消す、[s] スキップ、[q] 終了: ");
  let undone = 0;
  for (const [at, id] of queue.entries()) {
    const diff = backlog.diffs().find((it) => it.diff_id === id);
    if (!diff || diff.status === "pending") continue;
    terminal.show(card(project, diff, `${at + 1}/${queue.length}`));
    const choice = await choose(terminal, prompt, { u: "undo y yes", s: "skip", q: "quit" });
    if (choice === "q") break;
    if (choice === "u" && (await attempt(terminal, () => backlog.undo([id], note)))) undone++;
  }
  terminal.show([
    queue.length === 0
      ? say("No decision stands to be undone.", "取り消せる判断はありません。")
      : say(`Undone, and so pending again: ${undone}.`, `${undone} 件を取り消し、判断待ちに戻しました。`),
  ]);
}

function card({ backlog, say }: Project, diff: StoredDiff, place: string): string[] {
  return ["", `── ${place} ──`, ...withPreviews([diff], backlog.plan, say).flatMap((it) => diffText(it, say))];
}

/** Asks until a key or one of its words is typed. Enter alone decides nothing, unless a key's words end in a space. */
async function choose(terminal: Terminal, prompt: string, words: Record<string, string>): Promise<string> {
  for (;;) {
    const typed = fold((await terminal.ask(prompt)) ?? "q");
    const found = Object.entries(words).find(([key, others]) => key === typed || others.split(" ").includes(typed));
    if (found) return found[0];
  }
}

/** A refusal is shown, and the walk goes on. */
async function attempt(
  terminal: Terminal,
  act: () => Promise<{ diffs: unknown[]; warnings: string[] }>,
): Promise<boolean> {
  try {
    const { diffs, warnings } = await act();
    if (diffs.length === 0) terminal.show(warnings.map(oneLine));
    return diffs.length > 0;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    terminal.show([`error: ${oneLine(maskSecrets(error.message))}`]);
    return false;
  }
}
