/** What the extension tells a request's page. Every string is shown as text. */
export interface Sheet {
  readonly goal: string;
  readonly state: string;
  readonly description: string;
  readonly options: readonly string[];
  readonly change: string | undefined;
  /** What the answers do, or why none can be given. */
  readonly note: string;
  readonly canAnswer: boolean;
  readonly canApprove: boolean;
  readonly decision: { readonly option: string | null; readonly comment: string | null } | undefined;
  readonly error: string | undefined;
  readonly words: Record<"options" | "noOption" | "chosen" | "comment" | "change" | "approve" | "reject", string>;
}

/** What the page says back. An option goes by its place, so that its line ends survive. */
export type Said = "ready" | { readonly approved: boolean; readonly option: number; readonly comment: string };
