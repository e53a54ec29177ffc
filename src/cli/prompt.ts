/** Whether a person is there to be asked. `--json` means that a script is reading. */
export function canPrompt({ json }: { readonly json?: boolean }): boolean {
  return !json && process.stdin.isTTY === true && process.stderr.isTTY === true;
}

/** One typed line, or `undefined` on Ctrl-C or Ctrl-D. The terminal is taken only meanwhile. */
export async function promptLine(prompt: string): Promise<string | undefined> {
  const { createInterface } = await import("node:readline");
  const reader = createInterface({ input: process.stdin, output: process.stderr, prompt });
  let typed: string | undefined;
  reader.once("line", (line) => {
    typed = line.trim();
    reader.close();
  });
  reader.once("SIGINT", () => reader.close());
  reader.prompt();
  return new Promise((resolve) => {
    reader.once("close", () => {
      if (typed === undefined) process.stderr.write("\n");
      resolve(typed);
    });
  });
}
