import { CommanderError } from "commander";
import { EXIT, Fault, messageOf } from "../errors.js";
import { print, tolerateClosedPipes } from "./output.js";
import { buildProgram } from "./program.js";

tolerateClosedPipes();
buildProgram()
  .parseAsync()
  .catch(async (error) => {
    process.exitCode = await explain(error);
  });

async function explain(error: unknown): Promise<number> {
  // Help or the version was printed.
  if (error instanceof CommanderError) return EXIT.ok;
  const { maskSecrets } = await import("../text/secrets.js");
  const { code, message, exitCode } =
    error instanceof Fault
      ? error
      : // Never exit 1 or 0: a fault of ours must not read as a verdict.
        {
          code: "internal",
          message: `${messageOf(error)}. This is a fault in AnimaWorks; ANIMAWORKS_DEBUG=1 shows where.`,
          exitCode: EXIT.blocked,
        };
  if (process.argv.includes("--json"))
    process.stdout.write(`${JSON.stringify({ error: { code, message: maskSecrets(message) } })}\n`);
  print(process.stderr, [
    `${exitCode === EXIT.waiting ? "waiting" : "error"}: ${maskSecrets(message).replace(/\s+/g, (gap) => (gap.includes("\n") ? " " : gap))}`,
  ]);
  if (process.env.ANIMAWORKS_DEBUG && error instanceof Error) print(process.stderr, [maskSecrets(error.stack ?? "")]);
  return exitCode;
}
