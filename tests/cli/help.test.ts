import { describe, expect, test } from "vitest";
import { buildProgram } from "../../src/cli/program.js";

const everyCommand = (command) => [command, ...command.commands.flatMap(everyCommand)];
const pathOf = (command) => (command.parent ? [...pathOf(command.parent), command.name()] : []);

/** Parses a command line, and gives the command that would have run and what was printed. */
async function parsed(args) {
  const program = buildProgram();
  const seen = { ran: undefined, printed: "" };
  for (const command of everyCommand(program)) {
    command.configureOutput({ writeOut: (text) => (seen.printed += text) });
    if (command.parent) command.action(() => void (seen.ran = pathOf(command)));
  }
  await program.parseAsync(args, { from: "user" }).catch((error) => {
    if (error.code !== "commander.helpDisplayed") throw error;
  });
  return seen;
}

describe("--help", () => {
  test("every command ends with examples, each of which parses and runs that command", async () => {
    const paths = everyCommand(buildProgram()).map(pathOf);
    expect(paths).toContainEqual(["plan", "export"]);
    for (const path of paths) {
      const { printed } = await parsed([...path, "--help"]);
      const lines = printed.split("\nExamples:\n")[1]?.trimEnd().split("\n") ?? [];
      expect(lines, `"${path.join(" ")}" has no example`).not.toEqual([]);
      for (const line of lines) {
        const [, typed] = /^ {2}animaworks (\S.*?) {2,}# \S/.exec(line) ?? [];
        expect(typed, `"${path.join(" ")}" has no example`).toBeDefined();
        // Double quotes and plain words read alike in every shell.
        expect(typed).not.toMatch(/['$`\\<>|&;%]/);
        const { ran = [] } = await parsed(typed.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', "")));
        expect(ran.slice(0, path.length), line).toEqual(path);
      }
    }
  });
});
