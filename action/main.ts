import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { EXIT, Fault, messageOf } from "../src/errors.js";
import { withChanges } from "../src/reduce/changes.js";
import { annotationsOf, workflowCommand } from "../src/report/github.js";
import { sarifOf } from "../src/report/sarif.js";
import { realPath } from "../src/text/file.js";
import { maskSecrets } from "../src/text/secrets.js";
import { readInputs } from "./inputs.js";
import { judge } from "./judge.js";
import { fitted, headOf, notesOf, objectionsOf, pageOf } from "./summary.js";

type Print = (line: string) => void;

const EXITS = { pass: EXIT.ok, reject: EXIT.rejected, blocked: EXIT.blocked };
const TITLE = { title: "AnimaWorks" };

/** The GitHub Action. It reads the runner's variables, and gives the step's exit code. */
export async function runAction(print: Print): Promise<number> {
  const scratch = mkdtempSync(join(realPath(process.env.RUNNER_TEMP ?? tmpdir()), "animaworks-"));
  try {
    return await gate(scratch, print);
  } catch (error) {
    const message = maskSecrets(messageOf(error));
    print(workflowCommand("error", TITLE, [message]));
    tellRunner(headOf("blocked", [message]), { result: "blocked" });
    return error instanceof Fault ? error.exitCode : EXIT.blocked;
  } finally {
    rmSync(join(scratch, "copy"), { recursive: true, force: true, maxRetries: 5 });
  }
}

async function gate(scratch: string, print: Print): Promise<number> {
  const inputs = readInputs();
  if (inputs.key) process.env.OPENAI_API_KEY = inputs.key;
  const judgement = await judge(inputs, scratch);
  const { say, prefix } = judgement;
  const [objections, notes] = [objectionsOf(judgement, inputs), notesOf(judgement, inputs)];
  const result = withChanges({ ...judgement.result, blockers: [...judgement.result.blockers, ...objections] });
  const { p0_count = 0, p1_count = 0, p2_count = 0, result: found = "blocked" } = result.gate_decision ?? {};
  const verdict = found === "pass" && objections.length > 0 ? "blocked" : found;

  // Only ever as commands, since the runner would obey one that a document's words put in a plain line.
  const locate = (path: string) => prefix + path;
  for (const line of annotationsOf(result, say, locate)) print(line);
  for (const warning of [...notes, ...result.warnings]) print(workflowCommand("warning", TITLE, [warning]));
  print(`${verdict.toUpperCase()}  (${p0_count} P0, ${p1_count} P1, ${p2_count} P2)`);

  const page = pageOf(judgement, verdict, [...objections, ...notes]);
  const [report, sarif] = [join(scratch, "review.md"), join(scratch, "review.sarif")];
  writeFileSync(report, page);
  writeFileSync(sarif, JSON.stringify(sarifOf(result, say, locate)));
  const counts = { "p0-count": p0_count, "p1-count": p1_count, "p2-count": p2_count };
  tellRunner(fitted(page, say), { result: verdict, ...counts, report, sarif });
  return EXITS[verdict];
}

function tellRunner(summary: string, outputs: Record<string, string | number>): void {
  const { GITHUB_STEP_SUMMARY, GITHUB_OUTPUT } = process.env;
  const lines = Object.entries(outputs).map(([name, value]) => `${name}=${value}\n`);
  if (GITHUB_STEP_SUMMARY) appendFileSync(GITHUB_STEP_SUMMARY, summary);
  if (GITHUB_OUTPUT) appendFileSync(GITHUB_OUTPUT, lines.join(""));
}
