import type { ApprovalRequest } from "./state.js";

/** The requests of a run that writes requirements. Each one's key starts with its kind. */
export const REQUEST_KINDS = ["question", "decision", "promotion"] as const;
export type RequestKind = (typeof REQUEST_KINDS)[number];

export function requestKey(kind: RequestKind, name: string): string {
  return `${kind}/${name}`;
}

/** `undefined` for any other request, such as an anima's own. */
export function kindOfRequest({ key }: Pick<ApprovalRequest, "key">): RequestKind | undefined {
  return REQUEST_KINDS.find((kind) => key.startsWith(requestKey(kind, "")));
}

/** As results and the inbox show it. */
export function shownRequest<Kind>({ id, description, options }: ApprovalRequest, kind: Kind) {
  return { id, kind, description, options: [...(options ?? [])] };
}
