import { groupBy } from "../../text/collections.js";
import type { Say } from "../../text/locale.js";
import { oneLine } from "../../text/strings.js";
import { columns } from "./tree.js";

interface Rule {
  readonly name: string;
  readonly severity: string;
  readonly on: boolean;
  readonly roles: readonly string[];
  readonly why: string;
  readonly fix: string;
  readonly bad: string;
  readonly good: string;
  readonly code?: string;
  readonly when_long?: keyof typeof WHEN_LONG;
  readonly blocks_in?: readonly string[];
}

const WHEN_LONG = {
  off: ["off when long", "長い要件では無効"],
  lowered: ["P2 when long", "長い要件では P2"],
  "heavy-only": ["no P2 when long", "長い要件では P2 なし"],
} as const;

function whenLong({ when_long }: Rule, say: Say): string {
  return when_long ? say(WHEN_LONG[when_long][0], WHEN_LONG[when_long][1]) : "";
}

function gradeOf(rule: Rule, say: Say): string {
  const elsewhere = rule.blocks_in ? say("P2 in most formats", "多くの形式では P2") : "";
  return [rule.severity, elsewhere || whenLong(rule, say)].join(" ").trim();
}

/** One rule in full, or many by the role that runs them. */
export function rulesText(rules: readonly Rule[], say: Say): string[] {
  const [first, second] = rules;
  if (first && !second) return ruleText(first, say);
  const lines = columns(rules.map((it) => [it.name, it.on ? gradeOf(it, say) : "off", it.why]));
  const byRole = groupBy(rules.entries(), ([, { roles }]) => roles.join(", ") || say("no role", "担当ロールなし"));
  return [
    ...[...byRole].flatMap(([roles, own]) => [oneLine(roles), ...own.map(([i]) => `  ${lines[i]}`), ""]),
    say(
      "The severity is the heaviest that a rule gives. `animaworks rules NAME` shows its examples and fix.",
      "重大度は各ルールが付ける最も重いものです。例と直し方は `animaworks rules NAME` で確認できます。",
    ),
  ];
}

function ruleText(rule: Rule, say: Say): string[] {
  const { name, severity, on, roles, why, fix, bad, good, code = "" } = rule;
  const everywhere = `{"rules": {${JSON.stringify(name)}: "P2"}}`;
  const example = (title: string, text: string) =>
    text === "" ? [] : [title, ...text.split("\n").map((line) => `    ${line}`.trimEnd()), ""];
  const state = on ? say(`up to ${severity}`, `最大 ${severity}`) : "off";
  const setting = `{"rules": {${JSON.stringify(name)}: "${on ? "off" : severity}"}}`;
  return [
    oneLine(`${name} (${[state, ...roles].join(", ")})`),
    "",
    oneLine(why),
    "",
    ...example(say("Where the code has:", "コードにあるもの:"), code),
    ...example(say("Bad:", "悪い例:"), bad),
    ...example(say("Good:", "良い例:"), good),
    ...(fix === "" ? [] : [oneLine(`${say("Fix", "直し方")}: ${fix}`)]),
    ...(rule.blocks_in
      ? [
          say(
            `It gives P2 except in these formats: ${rule.blocks_in.join(", ")}. A grade in config.json applies to all.`,
            `次の形式以外では P2 になります: ${rule.blocks_in.join("、")}。config.json で指定した重大度はすべての形式に適用されます。`,
          ),
        ]
      : []),
    ...(rule.when_long
      ? [
          say(
            `Past 40 statements, requirements are long, and it is limited (${whenLong(rule, say)}). To run it everywhere, grade it: ${everywhere}`,
            `記述が 40 件を超えると制限されます（${whenLong(rule, say)}）。常に実行するには重大度を指定します: ${everywhere}`,
          ),
        ]
      : []),
    on
      ? say(`To turn it off, in config.json: ${setting}`, `無効にするには config.json に ${setting}`)
      : say(`To turn it on, in config.json: ${setting}`, `有効にするには config.json に ${setting}`),
  ];
}
