import { WaitingError } from "../errors.js";
import { wellFormedJson } from "../log/event.js";
import { newId } from "../log/ids.js";
import type { Cause } from "../model/recorder.js";
import type { Run } from "./run.js";
import type { ApprovalRequest } from "./state.js";

interface Question {
  readonly key: string;
  readonly description: string;
  readonly options?: readonly string[];
}

/** The request with this wording, as it stands now. It is logged once, however often the run is resumed. */
export async function requestApproval(run: Run, question: Question, cause: Cause): Promise<ApprovalRequest> {
  const wording = ({ key, description, options }: Question | ApprovalRequest) =>
    wellFormedJson([key, description, options]);
  const known = [...run.state.approvals.values()].find((request) => wording(request) === wording(question));
  const request_id = known?.id ?? newId();
  if (!known) await run.send({ type: "request_approval", request_id, ...question, ...cause });
  const request = run.state.approvals.get(request_id);
  if (!request) throw new Error(`The request ${question.key} was logged but is not in the state.`);
  return request;
}

/** Gives a person's decision. Until there is one, it stops the run as waiting. */
export async function askApproval(run: Run, question: Question, cause: Cause): Promise<ApprovalRequest> {
  const request = await requestApproval(run, question, cause);
  if (request.state !== "pending") return request;
  const choice = question.options
    ? ` --option ${question.options.map((option) => JSON.stringify(option)).join("|")}`
    : "";
  throw new WaitingError(
    "waiting_for_approval",
    `${question.description} Answer with \`animaworks approve ${request.id}${choice}\` or \`reject\`, then \`animaworks resume\`.`,
  );
}
