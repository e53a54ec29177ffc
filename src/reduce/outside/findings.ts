import { InputError } from "../../errors.js";
import { fold } from "../../text/strings.js";
import { isRecord } from "../../text/values.js";
import { aspectOfAgent, type FindingClaim, serial } from "../envelope.js";
import { CATEGORIES, Origin, ReturnPhase, Severity } from "../shapes.js";
import { cleanPath, evidenceOf, type Fields, fieldsOf, listOf, textOf } from "./values.js";

const NEEDS =
  /\bnfrs?\b|non-?functional|unclear (?:need|goal|purpose)|stakeholder|interview|非機能|ヒアリング|ニーズ|目的が不明/;
/** As a category these name a non-functional need. In a description they may only be what a vague word is about. */
const QUALITIES = /secur|performance|accessib|availab|privacy|retention|セキュリティ|性能|可用性|アクセシビリティ/;
const SHAPE =
  /\b[1-9]\d (?:acs|acceptance criteria|criteria)\b|invest (?:small|independent)|too (?:big|large|broad|many)|oversized?|\bsplit|not.atomic|story.size|granular|\bdepend(?:s|ency|encies)\b|大きすぎ|分割|粒度|依存/;

/** Outside categories are free text. The first pattern that fits gives ours. */
const CATEGORY_WORDS: readonly [RegExp, (typeof CATEGORIES)[number]][] = [
  [/duplicat|repeat|重複/, "duplicate"],
  [/conflict|contradict|矛盾/, "conflict"],
  [/ambig|vague|曖昧/, "ambiguous"],
  [/\bnfr|non.?functional|非機能/, "nfr"],
  [/missing|lack|欠落|不足/, "missing"],
  [/size|large|atomic|分割|粒度/, "not-atomic"],
  [/testab|テスト/, "untestable"],
];

/** The severity whose issues a key such as `p1_issues` lists. */
export function severityOfList(key: string): Severity | undefined {
  return Severity.safeParse(/^(p\d)(?:_?issues?)?$/.exec(key)?.[1]?.toUpperCase()).data;
}

export function isIssueList(key: string): boolean {
  return key === "issues" || severityOfList(key) !== undefined;
}

/** The envelope's own lists of issues, and all that is under its `findings`. */
function listsIn(envelope: Fields): (readonly [key: string, list: unknown])[] {
  const { findings } = envelope;
  return [
    ...Object.entries(envelope).filter(([key]) => isIssueList(key)),
    ...(isRecord(findings) ? Object.entries(fieldsOf(findings)) : [["issues", findings] as const]),
  ];
}

export function issueCount(envelope: Fields): number {
  return listsIn(envelope).reduce((sum, [key, list]) => sum + (isIssueList(key) ? listOf(list).length : 0), 0);
}

/** Flattens a reviewer's `p0_issues`, `p1_issues` and `p2_issues`, or its flat list of findings, into claims. */
export function outsideFindings(envelope: Fields, agentId: string, where: string): FindingClaim[] {
  const fail = (cause: string): never => {
    throw new InputError("invalid_envelope", `${where}: ${cause}`);
  };
  const issues = listsIn(envelope).flatMap(([key, list]) => {
    const severity = severityOfList(key);
    if (severity && (typeof list === "number" || typeof list === "boolean")) fail(`"${key}" must be a list of issues.`);
    if (isIssueList(key)) return listOf(list).map((issue) => ({ issue, severity }));
    // Passing over a misspelt list would let its issues through the gate.
    const looksLikeIssues = Array.isArray(list) && list.length > 0 && /^p\d|iss?ue|finding|critical|blocker/.test(key);
    return looksLikeIssues ? fail(`"findings.${key}" is not known. Use p0_issues, p1_issues or p2_issues.`) : [];
  });
  return issues.map(({ issue, severity: listed }, i) => {
    const fields = isRecord(issue) ? fieldsOf(issue) : { description: issue };
    const id = textOf(fields.id) || serial("I", i);
    const severity =
      listed ??
      Severity.safeParse(textOf(fields.severity ?? envelope.severity).toUpperCase()).data ??
      fail(`issue ${id} has no severity. Give it P0, P1 or P2.`);
    const description =
      textOf(fields.description ?? fields.message ?? fields.title ?? fields.details) ||
      fail(`issue ${id} has no description. Say what is wrong.`);
    return claimOf(fields, { id, severity, description }, agentId);
  });
}

function claimOf(
  fields: Fields,
  { id, severity, description }: { id: string; severity: Severity; description: string },
  agentId: string,
): FindingClaim {
  const places = fields.location ?? fields.locations ?? fields.affected_stories;
  const location = cleanPath(textOf(places));
  const details = textOf(fields.details);
  const detailed = listOf(fields.details).flatMap((item) => {
    const { location, locations } = fieldsOf(item);
    return listOf(location ?? locations);
  });
  const fix = textOf(fields.fix ?? fields.suggestion);
  const category = fold(textOf(fields.category));
  return {
    original_id: id,
    rule: textOf(fields.rule) || "outside",
    severity,
    category:
      CATEGORIES.find((known) => known === category) ??
      CATEGORY_WORDS.find(([words]) => words.test(category))?.[1] ??
      (category || "other"),
    description,
    fix,
    evidence: [...evidenceOf(fields.evidence), ...evidenceOf(places ?? detailed)],
    return_phase:
      ReturnPhase.safeParse(Number(fields.return_phase)).data ?? inferPhase(agentId, category, `${description} ${fix}`),
    subject: description,
    origin: Origin.safeParse(fields.origin).data ?? "model",
    verified: fields.verified !== false,
    ...(location !== "" && { location }),
    ...(details !== "" && details !== description && { note: details }),
  };
}

/** 2 for missing NFRs or unclear needs, 3 for story size or dependencies, 4 for wording or format. */
function inferPhase(agentId: string, category: string, words: string): ReturnPhase {
  const text = fold(`${category} ${words}`.replaceAll("_", " "));
  if (aspectOfAgent(agentId) === "nfr" || QUALITIES.test(category) || NEEDS.test(text)) return 2;
  return SHAPE.test(text) ? 3 : 4;
}
