/** A request's page, in its webview. Text reaches the document only as text nodes. */
import { patchLines } from "../../../src/text/patch.js";
import type { Said, Sheet } from "./messages.js";

declare function acquireVsCodeApi(): { postMessage(message: Said): void };

const editor = acquireVsCodeApi();
/** Kept apart from the document, so that news of the run never wipes what is being typed. */
const draft = { option: -1, comment: "" };
let drawn = "";

function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function changeOf(change: string, title: string): Node[] {
  const pre = make("pre", { tabIndex: 0, ariaLabel: title });
  for (const { text, kind } of patchLines(change)) pre.append(make("span", { className: kind }, `${text}\n`));
  return [make("h2", {}, title), pre];
}

function decisionOf({ option, comment }: NonNullable<Sheet["decision"]>, words: Sheet["words"]): Node[] {
  const part = (title: string, text: string | null) => (text ? [make("h2", {}, title), make("p", {}, text)] : []);
  return [...part(words.chosen, option), ...part(words.comment, comment)];
}

function formOf({ options, words, canAnswer, canApprove, note, error }: Sheet): Node {
  const radio = (text: string, place: number) =>
    make(
      "label",
      { className: place < 0 ? "option faint" : "option" },
      make("input", {
        type: "radio",
        name: "option",
        checked: place === draft.option,
        onchange: () => (draft.option = place),
      }),
      text,
    );
  const comment = make("textarea", {
    id: "comment",
    rows: 3,
    value: draft.comment,
  });
  comment.oninput = () => (draft.comment = comment.value);
  const button = (approved: boolean) => {
    const onclick = () => {
      // Until the answer comes back, so that a second click sends nothing.
      [form.disabled, drawn] = [true, ""];
      editor.postMessage({ approved, ...draft });
    };
    const look = { className: approved ? "" : "secondary", disabled: approved && !canApprove };
    return make("button", { ...look, onclick }, approved ? words.approve : words.reject);
  };
  const choices = [make("legend", {}, words.options), ...options.map(radio), radio(words.noOption, -1)];
  const form = make(
    "fieldset",
    { disabled: !canAnswer },
    ...(options.length > 0 ? [make("fieldset", {}, ...choices)] : []),
    make("label", { htmlFor: "comment", className: "heading" }, words.comment),
    comment,
    make("p", { className: "faint" }, note),
    ...(error ? [make("p", { className: "error", role: "alert" }, error)] : []),
    button(true),
    button(false),
  );
  return form;
}

window.addEventListener("message", ({ data: sheet }: MessageEvent<Sheet>) => {
  if (drawn === JSON.stringify(sheet)) return;
  drawn = JSON.stringify(sheet);
  const [question = "", ...more] = sheet.description.split("\n");
  document.body.replaceChildren(
    make(
      "main",
      {},
      make("p", { className: "faint" }, make("span", { className: "state", role: "status" }, sheet.state), sheet.goal),
      make("h1", {}, question),
      ...(more.length > 0 ? [make("p", {}, more.join("\n"))] : []),
      ...(sheet.change === undefined ? [] : changeOf(sheet.change, sheet.words.change)),
      ...(sheet.decision ? decisionOf(sheet.decision, sheet.words) : [formOf(sheet)]),
    ),
  );
});
editor.postMessage("ready");
