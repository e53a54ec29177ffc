import { randomBytes } from "node:crypto";
import * as vscode from "vscode";
import { messageOf } from "../../../src/errors.js";
import { type Asked, askedOf } from "../client/request.js";
import { inert } from "../client/text.js";
import { throttled } from "../client/throttle.js";
import type { Said, Sheet } from "../page/messages.js";
import { linkOf, type RunRef } from "./folder.js";
import type { Folders } from "./folders.js";
import { lookOf } from "./states.js";

const { l10n } = vscode;
const GAP_MS = 100;

/** One webview for each request that is opened. */
export class Panels implements vscode.Disposable {
  readonly #open = new Map<string, vscode.WebviewPanel>();

  constructor(
    private readonly folders: Folders,
    private readonly files: vscode.Uri,
  ) {}

  dispose(): void {
    for (const panel of [...this.#open.values()]) panel.dispose();
  }

  show(ref: RunRef, id: string): void {
    const key = `${ref.folder.project.root}/${ref.run}/${id}`;
    const panel = this.#open.get(key) ?? this.#create(ref, id, () => this.#open.delete(key));
    this.#open.set(key, panel);
    panel.reveal();
  }

  #create({ folder, run }: RunRef, id: string, onClosed: () => void): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      "animaworks.request",
      l10n.t("Approval request"),
      vscode.ViewColumn.Active,
      { enableScripts: true, enableForms: false, retainContextWhenHidden: true, localResourceRoots: [this.files] },
    );
    const { webview } = panel;
    let asked: Asked | undefined;
    let refusal: string | undefined;
    let isClosed = false;
    const draw = throttled(async () => {
      let fault: string | undefined;
      try {
        if (asked?.isOpen !== false) asked = await askedOf(linkOf(folder), run, id);
      } catch (error) {
        fault = messageOf(error);
      }
      if (isClosed) return;
      if (asked) panel.title = inert(asked.description, 30);
      await webview.postMessage(sheetOf(asked, fault, refusal));
    }, GAP_MS);
    const hear = async (said: Said) => {
      if (said !== "ready") {
        const { approved, comment } = said;
        // An interviewer takes any option that comes with an answer as the person's choice, even with a rejection.
        const option = approved ? asked?.options?.[said.option] : undefined;
        try {
          await folder.project.decide(linkOf(folder), run, id, { approved, option, comment });
          refusal = undefined;
        } catch (error) {
          refusal = messageOf(error);
        }
      }
      draw();
    };
    const listeners = vscode.Disposable.from(webview.onDidReceiveMessage(hear), this.folders.onDidChange(draw));
    panel.onDidDispose(() => {
      isClosed = true;
      listeners.dispose();
      onClosed();
    });
    webview.html = pageOf(webview, this.files);
    return panel;
  }
}

/** It holds nothing from a log: the script is sent that, and adds it as text. */
function pageOf(webview: vscode.Webview, files: vscode.Uri): string {
  const nonce = randomBytes(16).toString("hex");
  const url = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(files, name));
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="${encodeURIComponent(vscode.env.language)}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>AnimaWorks</title>
<link rel="stylesheet" href="${url("style.css")}">
</head>
<body><script nonce="${nonce}" src="${url("main.js")}"></script></body>
</html>`;
}

function sheetOf(asked: Asked | undefined, fault: string | undefined, refusal: string | undefined): Sheet {
  const canAnswer = asked?.isOpen === true && fault === undefined;
  const isDecided = asked !== undefined && asked.state !== "pending";
  return {
    goal: asked?.goal ?? "",
    state: asked ? lookOf(asked.state).word : "?",
    description: asked?.description ?? l10n.t("This request cannot be read."),
    options: asked?.options ?? [],
    change: asked?.change,
    note: asked ? noteOf(asked) : "",
    canAnswer,
    canApprove: canAnswer && (asked.kind !== "promotion" || asked.change !== undefined),
    decision: isDecided ? { option: asked.selected_option, comment: asked.comment } : undefined,
    error: fault ?? refusal,
    words: {
      options: l10n.t("Options"),
      noOption: l10n.t("No option"),
      chosen: l10n.t("Chosen"),
      comment: l10n.t("Comment"),
      change: l10n.t("The change"),
      approve: l10n.t("Approve"),
      reject: l10n.t("Reject"),
    },
  };
}

function noteOf({ isOpen, kind, change }: Asked): string {
  if (!isOpen) return l10n.t("Its run has ended, so it takes no answer.");
  switch (kind) {
    case "question":
      return l10n.t(
        "Answer with an option, a comment or both. Approving with neither takes the first option, and rejecting with no comment leaves the question undecided.",
      );
    case "decision":
      return l10n.t("A comment goes to the writer as advice. Rejecting ends the run.");
    case "promotion":
      return change === undefined
        ? l10n.t("It can be approved once the run has stopped and saved its change. If it stopped early, resume it.")
        : l10n.t(
            "Approving writes exactly this change. Rejecting with a comment sends the draft back, and without one ends the run.",
          );
    default:
      return "";
  }
}
