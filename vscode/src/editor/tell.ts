import * as vscode from "vscode";
import { messageOf } from "../../../src/errors.js";
import { inert } from "../client/text.js";

export function showError(error: unknown): void {
  void vscode.window.showErrorMessage(inert(messageOf(error)));
}

/** An error that reached the editor would be shown with its links live, and errors quote logs and files. */
export async function showingErrors(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    showError(error);
  }
}
