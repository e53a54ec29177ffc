import { InputError } from "../../errors.js";
import { fold } from "../../text/strings.js";
import { isRecord } from "../../text/values.js";
import { type Envelope, SwarmKind } from "../envelope.js";
import { draftsIn, outsideFacts } from "./facts.js";
import { isIssueList, issueCount, outsideFindings, severityOfList } from "./findings.js";
import { type Fields, fieldsOf, listOf, textOf } from "./values.js";

const STATUSES = new Map<string, Envelope["status"]>([
  ["ok", "ok"],
  ["success", "ok"],
  ["completed", "ok"],
  ["needs_input", "needs_input"],
  ["conflict", "conflict"],
  ["blocked", "blocked"],
  ["failed", "blocked"],
  ["error", "blocked"],
]);

/** Parsed data and the name that errors give it. */
export interface OutsideInput {
  readonly data: unknown;
  readonly shown: string;
}

/** Normalises envelopes from anywhere: each input holds one, a list of them, or a list under `inputs`. */
export function outsideEnvelopes(inputs: readonly OutsideInput[]): Envelope[] {
  let position = 0;
  return inputs.flatMap(({ data, shown }) => {
    const items = unwrap(data);
    if (items.length === 0) {
      throw new InputError("invalid_envelope", `${shown} holds no envelope. Each needs an "agent_id" and "findings".`);
    }
    return items.map((item, i) => envelopeOf(fieldsOf(item), `${shown}, envelope ${i + 1}`, position++));
  });
}

/** How many findings and facts `outsideEnvelopes` would make of the data. It stops counting once past `most`. */
export function claimCount(data: unknown, most: number): number {
  let count = 0;
  for (const item of unwrap(data)) {
    const fields = fieldsOf(item);
    const kind = kindOf(fields, textOf(fields.agent_id));
    if (kind === "reviewer") count += issueCount(fields);
    if (kind === "explorer") for (const _ of draftsIn(fields)) if (++count > most) break;
    if (count > most) break;
  }
  return count;
}

function unwrap(data: unknown): unknown[] {
  const fields = fieldsOf(data);
  if ("inputs" in fields && !("findings" in fields)) return unwrap(fields.inputs);
  return Array.isArray(data) ? data.flatMap(unwrap) : listOf(data);
}

function envelopeOf(fields: Fields, where: string, position: number): Envelope {
  const fail = (cause: string): never => {
    throw new InputError("invalid_envelope", `${where}: ${cause}`);
  };
  const agent_id = textOf(fields.agent_id) || fail('it has no "agent_id". Add one, such as "reviewer:quality".');
  const kind = kindOf(fields, agent_id) ?? fail(`"${agent_id}" is neither an explorer nor a reviewer. Add its "kind".`);
  const given = textOf(fields.status ?? "ok");
  const status =
    STATUSES.get(fold(given).replace(/[\s-]/g, "_")) ??
    fail(`the status "${given}" is not known. Use ok, needs_input, conflict or blocked.`);
  const findings = kind === "reviewer" ? outsideFindings(fields, agent_id, where) : [];
  if (kind === "reviewer" && status === "ok") {
    // Only an explicit empty list means "nothing found". A cut-off or misshapen envelope must not pass.
    if (findings.length === 0 && !listsIssues(fields))
      fail(`"${agent_id}" has no p0_issues, p1_issues or p2_issues under "findings". Add them, even if empty.`);
    const stated = textOf(fields.severity).toUpperCase();
    if (/^P[01]$/.test(stated) && !findings.some(({ severity }) => severity <= stated))
      fail(`"${agent_id}" states a severity but lists no issue as heavy as ${stated}. List it, or correct "severity".`);
  }
  const blockers = listOf(fields.blockers ?? fields.error ?? fields.reason).map(textOf);
  const questions = listOf(fields.open_questions).map((item) => textOf(fieldsOf(item).question ?? item));
  return {
    kind,
    agent_id,
    position,
    status,
    blockers,
    facts: kind === "explorer" ? outsideFacts(fields) : [],
    findings,
    open_questions: [...questions, ...(status === "conflict" ? blockers : [])].filter(Boolean),
  };
}

function listsIssues(fields: Fields): boolean {
  const { findings } = fields;
  const keys = [...Object.keys(fields), ...Object.keys(fieldsOf(findings))];
  const isEmptyMap = isRecord(findings) && Object.keys(findings).length === 0;
  return Array.isArray(findings) || isEmptyMap || keys.some(isIssueList);
}

function kindOf(fields: Fields, agentId: string): SwarmKind | undefined {
  const named = /explorer|reviewer/.exec(`${textOf(fields.kind)} ${agentId}`.toLowerCase())?.[0];
  if (named) return SwarmKind.parse(named);
  const items = listOf(fields.findings).map(fieldsOf);
  if ([fields, ...items].some((it) => "severity" in it || Object.keys(it).some(severityOfList))) return "reviewer";
  return fields.facts || items.length > 0 ? "explorer" : undefined;
}
