import { buildProgram } from "../../src/cli/program.js";

const SHELLS = ["sh", "bash", "shell", "console"];
const COMMAND = /^(?:\w+=\S* )*(?:npx )?animaworks (.*)/;

/** The words of a command, up to a comment, a pipe or a redirection. */
export function wordsOf(typed) {
  const words = typed.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
  const end = words.findIndex((word) => /^(?:[#|;<]|&&|\d?>)/.test(word));
  return words.slice(0, end < 0 ? undefined : end).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

/** Each `animaworks` line of a page's shell fences. One that follows a `$` has the output that is shown under it. */
export function commandLines({ fences }) {
  return fences.flatMap(({ info, content }) => {
    const hasOutput = content.startsWith("$ ");
    if (!hasOutput && !SHELLS.includes(info.trim())) return [];
    const text = content.replaceAll("\\\n", "");
    return (hasOutput ? text.split(/^\$ /m) : text.split(/\n| && /)).flatMap((entry) => {
      const [line, ...shown] = entry.trim().split("\n");
      const typed = COMMAND.exec(line)?.[1];
      return typed ? { args: wordsOf(typed), shown } : [];
    });
  });
}

const everyCommand = (command) => [command, ...command.commands.flatMap(everyCommand)];

/** The command that these words would run and its flags, by the real command table. Throws commander's error. */
export function parse(args) {
  const program = buildProgram();
  let parsed = { name: "help", flags: {} };
  for (const command of everyCommand(program)) {
    command.configureOutput({ writeOut() {}, writeErr() {} });
    if (!command.parent) continue;
    command.action(() => {
      parsed = { name: command.name(), flags: command.optsWithGlobals() };
    });
  }
  try {
    program.parse(args, { from: "user" });
  } catch (error) {
    if (error.exitCode !== 0) throw error;
  }
  return parsed;
}

/** The output, with each stretch that the page leaves out as a line of `…` replaced by that line. */
export function abridged(output, shown) {
  const lines = output.trimEnd().split("\n");
  for (const [index, line] of shown.entries()) {
    if (line.trim() !== "…") continue;
    const next = lines.indexOf(shown[index + 1], index);
    lines.splice(index, next < 0 ? lines.length : next - index, line);
  }
  return lines;
}
