import { statSync } from "node:fs";
import { attempt } from "../errors.js";
import { withLargeFields } from "../log/blobs.js";
import { readEvents } from "../log/read.js";
import type { Kept } from "../reduce/carry.js";
import { isCounted } from "../reduce/gate.js";
import type { Evidence, Fact, Finding } from "../reduce/shapes.js";
import type { SourceFile } from "../repo/cite.js";
import { checkCitation } from "../repo/evidence.js";
import { projectPath } from "../repo/repo.js";
import type { Work } from "../run/work.js";
import { uniqueBy } from "../text/collections.js";
import { byText } from "../text/strings.js";
import { isUnder } from "./paths.js";
import { draftsStories, JobRequest } from "./request.js";
import { Result } from "./result.js";

/** What models last said about this project, for a refresh to carry over. */
export function lastModelWork(work: Work, read: (path: string) => SourceFile | undefined) {
  const runs = standingRuns(work);
  const findings = runs.flatMap(({ id, findings }) => findings.map((it) => recheck(it, id, read)));
  // Where a finished and an unfinished review both have a finding, the one that counts for most stands.
  findings.sort(
    ({ claim: a }, { claim: b }) => Number(isCounted(b)) - Number(isCounted(a)) || byText(a.severity, b.severity),
  );
  return {
    facts: runs.flatMap(({ id, facts }) => facts.map((it) => recheck(it, id, read))),
    findings: uniqueBy(findings, ({ claim }) => claim.fingerprint),
  };
}

/** The runs that a refresh rests on. Without one, it would lose a model's reject, or bring back one that was lifted. */
export function carriedRuns(work: Work): string[] {
  return standingRuns(work).map(({ id }) => id);
}

/** Newest first, each with what no later run has overruled. */
function standingRuns(work: Work) {
  const runs: { id: string; facts: Fact[]; findings: Finding[] }[] = [];
  let isMapped = false;
  const seen = new Set<string>();
  const gradeOf = (it: Finding) => `${it.fingerprint} ${it.severity} ${isCounted(it)}`;
  // A review of named files speaks only for those, and a branch's or an unfinished one overrules nothing.
  const covered: string[] = [];
  const isCovered = (path: string) => covered.some((it) => isUnder(it, path));
  const isOverruled = ({ evidence }: Finding) =>
    isCovered("") || (evidence.length > 0 && evidence.every(({ path }) => isCovered(path)));
  for (const { id, request } of modelRuns(work)) {
    const maps: boolean = !isMapped && request.command !== "review";
    const reviews = !isCovered("") && request.command !== "explore" && !draftsStories(request);
    const result = (maps || reviews) && resultOf(work.runLog(id));
    if (!result) continue;
    const facts = maps ? result.facts.filter((it) => it.origin === "model" && it.verified) : [];
    // A rule's finding whose weight was disputed and ruled on may owe that weight to a model.
    const disputed = new Set(result.conflicts.map(({ subject }) => subject));
    const findings = (reviews ? result.findings : [])
      .filter((it) => it.verified && (it.origin === "model" || (disputed.has(it.id) && it.note)) && !isOverruled(it))
      // Whether it is waived, or new, is for the refresh to say.
      .map(({ suppressed: _suppressed, reason: _reason, by_comment: _by, ...finding }) => finding);
    // Unfinished reviews may repeat one finding at every save, and the newest is enough.
    const news = findings.filter((it) => !seen.has(gradeOf(it)));
    for (const it of news) seen.add(gradeOf(it));
    const named = request.command === "review" && request.files.length > 0 ? request.files : [""];
    const scope = (reviews && result.blockers.length === 0 && !result.since ? named : [])
      .map((name) => projectPath(work.root, name))
      .filter((path) => !isCovered(path));
    if (maps || news.length > 0 || scope.length > 0) runs.push({ id, facts, findings: news });
    isMapped ||= maps;
    covered.push(...scope);
  }
  return runs;
}

/** A daemon asks at every save, so a log is read again only once it has grown. */
let known = new Map<string, ReturnType<typeof judgedIn>>();

/** By when each last read the files, as a resumed run is newer than its id. */
function modelRuns(work: Work) {
  const before = known;
  known = new Map();
  const runs = work.runIds().flatMap((id) => {
    const path = work.runLog(id);
    const key = `${path} ${attempt(() => statSync(path).size)}`;
    const judged = before.has(key) ? before.get(key) : attempt(() => judgedIn(path));
    known.set(key, judged);
    return judged && work.believes(path) ? { id, ...judged } : [];
  });
  return runs.sort((a, b) => byText(b.at, a.at) || byText(b.id, a.id));
}

function judgedIn(path: string) {
  let [request, opened, at]: [JobRequest | undefined, string, string] = [undefined, "", ""];
  for (const { type, timestamp, payload } of readEvents(path, () => {})) {
    request ??= JobRequest.safeParse(payload.request).data;
    // Most runs are told apart by their first line.
    if (request?.command !== "run" && request?.command !== "review" && request?.command !== "explore") return undefined;
    if (type === "run.started" || type === "run.resumed") opened = payload.uses_model ? timestamp : "";
    if (type === "result.recorded") at = opened || at;
  }
  return request && at ? { request, at } : undefined;
}

/** The last that a model had a part in: a run may have been resumed without one. */
function resultOf(path: string): Result | undefined {
  return attempt(() =>
    [...readEvents(path, () => {})]
      .filter(({ type }) => type === "result.recorded")
      .map((event) => Result.parse(withLargeFields(path, event).payload.result))
      .findLast(({ models }) => models.length > 0),
  );
}

/** A claim whose quotes have only moved follows them. One with a quote that is gone is stale. */
function recheck<Claim extends { evidence: Evidence[] }>(
  claim: Claim,
  run: string,
  read: (path: string) => SourceFile | undefined,
): Kept<Claim> {
  const checked = claim.evidence.map((citation) => checkCitation(citation, read));
  const evidence = checked.filter((it) => typeof it !== "string");
  const isStale = evidence.length < checked.length;
  return { claim: isStale ? claim : { ...claim, evidence }, run, isStale };
}
