import * as z from "zod";
import { InputError } from "../errors.js";
import { uniqueBy } from "../text/collections.js";
import { parseJson } from "../text/json.js";
import { byText } from "../text/strings.js";
import { isRecord } from "../text/values.js";
import { byFingerprint, covers, type IsFixed, isStanding, Known, knownOf } from "./known.js";
import type { Finding } from "./shapes.js";

const VERSION = 1;

const Waiver = Known.extend({ reason: z.string() }).loose();

/** The findings that a team has accepted. Keys that people add are kept. */
const Baseline = z.looseObject({
  version: z.literal(VERSION),
  findings: z.array(Known.loose()).default([]),
  waivers: z.array(Waiver).default([]),
});
export type Baseline = z.infer<typeof Baseline>;

export const NO_BASELINE: Baseline = { version: VERSION, findings: [], waivers: [] };

export const BaselineUpdate = z.object({ path: z.string(), added: z.number(), removed: z.number(), total: z.number() });
export type BaselineUpdate = z.infer<typeof BaselineUpdate>;

export function parseBaseline(text: string, shown: string): Baseline {
  const fail = (cause: string): never => {
    throw new InputError(
      "invalid_baseline",
      `${shown}${cause} Mend it, restore it from git, or delete it and run \`animaworks review --update-baseline\`.`,
    );
  };
  if (text.trim() === "") fail(" is empty.");
  const conflict = text.split("\n").findIndex((line) => line.startsWith("<<<<<<<"));
  if (conflict >= 0) fail(`:${conflict + 1}: a merge conflict is left in it; the lines of both sides can stay.`);
  const data = parseJson(text, shown);
  if (isRecord(data) && typeof data.version === "number" && data.version > VERSION) {
    throw new InputError(
      "newer_baseline",
      `${shown} has version ${data.version}, and this AnimaWorks reads version ${VERSION}. Upgrade AnimaWorks.`,
    );
  }
  const parsed = Baseline.safeParse(data);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  return fail(` is not a baseline (${[issue?.path.join(".") || [], issue?.message].flat().join(": ")}).`);
}

/** Sorted, with one finding on each line, so that a diff shows just what was accepted or mended. */
export function baselineText({ version, findings, waivers, ...rest }: Baseline): string {
  const list = (entries: readonly Known[]) => {
    const lines = uniqueBy(entries, (it) => it.fingerprint)
      .sort((a, b) => byText(a.path, b.path) || byText(a.rule, b.rule) || byText(a.fingerprint, b.fingerprint))
      .map((entry) => `    ${JSON.stringify(entry)}`);
    return lines.length > 0 ? `[\n${lines.join(",\n")}\n  ]` : "[]";
  };
  const fields = [
    ...Object.entries({ version, ...rest }).map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`),
    `"findings": ${list(findings)}`,
    `"waivers": ${list(waivers)}`,
  ];
  return `{\n  ${fields.join(",\n  ")}\n}\n`;
}

/** Marks the findings that the baseline accepts. One that a comment has silenced stays so. */
export function withBaseline(findings: readonly Finding[], baseline: Baseline): Finding[] {
  const [accepted, waivers] = [byFingerprint(baseline.findings), byFingerprint(baseline.waivers)];
  return findings.map((finding) => {
    if (finding.suppressed || !finding.verified) return finding;
    const waiver = waivers.get(finding.fingerprint);
    if (waiver) return { ...finding, suppressed: "waived", reason: waiver.reason };
    return covers(accepted.get(finding.fingerprint), finding) ? { ...finding, suppressed: "baseline" } : finding;
  });
}

/** Accepts what a review found and drops what it shows to be fixed. All that it did not look at stays. */
export function updatedBaseline(
  baseline: Baseline,
  { findings, documents }: { readonly findings: readonly Finding[]; readonly documents?: ReadonlySet<string> },
  isFixed: IsFixed,
) {
  const before = byFingerprint(baseline.findings);
  const found = findings.filter((it) => isStanding(it) && it.suppressed !== "waived");
  const kept = baseline.findings.filter((it) => !isFixed(it));
  const entries = byFingerprint([
    ...kept,
    ...found.map((it) => ({ ...before.get(it.fingerprint), ...knownOf(it, documents) })),
  ]);
  // A model may pass over a fault in one run and see it in the next, and a waiver's reason cannot be made again.
  const waivers = baseline.waivers.filter((it) => it.roles || !isFixed(it));
  return {
    baseline: { ...baseline, findings: [...entries.values()], waivers },
    added: found.filter((it) => !covers(before.get(it.fingerprint), it)).length,
    removed: baseline.findings.length - kept.length + baseline.waivers.length - waivers.length,
    total: entries.size,
  };
}
