/** The flags that several groups of commands share, and the readers of flags' values. */
import { InvalidArgumentError, Option } from "commander";

export const SPENDING = [
  new Option("--budget <cap>", "this run's cap: dollars (5), tokens (500000), or both (usd=5,tokens=500000)").argParser(
    budget,
  ),
  new Option("--no-cache", "ask the model and parse the code again, whatever the cache holds"),
];

export const ASSUMING = new Option("-y, --yes", "take the interviewer's recommendations, and list them as assumptions");

export const FOR_MACHINES = new Option(
  "--format <format>",
  "print the findings as SARIF 2.1.0, or as GitHub annotations",
).choices(["sarif", "github"]);

export const DRAWING = new Option("--format <format>", "how to draw it").choices(["tree", "mermaid"]);

export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function notBlank(value: string): string {
  if (value.trim() === "") throw new InvalidArgumentError("Give a name.");
  return value.trim();
}

export function whole(least: number, most = 999_999_999) {
  return (value: string) => {
    if (/^\d{1,9}$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

/** No call fits in fewer than 1000 tokens, so a smaller bare number means dollars. */
function budget(value: string): object {
  const caps = value.split(/,(?=\s*[a-z$])/i).map((part) => {
    const [, before, digits = "", after] =
      /^(?:(usd|tokens)=|\$)?(\d[\d_,]*(?:\.\d+)?) ?(usd|tokens)?$/.exec(part.trim().toLowerCase()) ?? [];
    const amount = Number(digits.replace(/_|,(?=\d{3})/g, "") || Number.NaN);
    if (Number.isNaN(amount))
      throw new InvalidArgumentError("Give dollars (5), tokens (500000), or usd=5,tokens=500000.");
    return [before ?? after ?? (amount < 1000 || part.includes("$") ? "usd" : "tokens"), amount];
  });
  return Object.fromEntries(caps);
}
