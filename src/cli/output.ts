const CONTROL = /[^\P{Cc}\n\t]/gu;

/** A CI runner takes a line that starts with `::`, or holds `##[`, for a command. A space after this part spoils it. */
const RUNNER_COMMAND = /^[ \t]*:(?=:)|##(?=\[)/gm;

const COLOURS: readonly [RegExp, number][] = [
  [/^(?:REJECT|BROKEN|error:)|(?<=^ {2})P0-\d+|✗/gm, 31],
  [/^(?:PASS|DONE|OK)\b|✓/gm, 32],
  [/^(?:BLOCKED|warning:)|(?<=^ {2})P1-\d+/gm, 33],
];

export function withoutControls(text: string): string {
  return text.replace(CONTROL, " ");
}

/** Whatever the text holds, only our own colours reach the terminal as escape codes. */
export function forTerminal(stream: NodeJS.WriteStream, text: string): string {
  const clean = withoutControls(text).replace(RUNNER_COMMAND, "$& ");
  if (!stream.isTTY || process.env.NO_COLOR || process.env.TERM === "dumb") return clean;
  return COLOURS.reduce((out, [pattern, colour]) => out.replace(pattern, `\x1b[${colour}m$&\x1b[0m`), clean);
}

export function print(stream: NodeJS.WriteStream, lines: readonly string[]): void {
  const text = lines.join("\n").trimEnd();
  if (text !== "") stream.write(`${forTerminal(stream, text)}\n`);
}

/** A reader that has seen enough, such as `head`, closes the pipe. The work still ends with its own exit code. */
export function tolerateClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code !== "EPIPE" && error.code !== "EIO") throw error;
    });
  }
}
