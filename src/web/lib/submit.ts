import type { TargetedKeyboardEvent } from "preact";

/** For a form's `onSubmit`: the page stays where it is. */
export function submitted(work: () => unknown) {
  return (event: Event) => {
    event.preventDefault();
    void work();
  };
}

/** Enter sends, and Shift+Enter breaks the line. The Enter that confirms a Japanese word does neither. */
export function sendOnEnter(event: TargetedKeyboardEvent<HTMLTextAreaElement>): void {
  // Safari ends the composition first, and marks that key only by this code.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

/** A decided card makes way for the next, whose button the second click of a double click would land on. */
export function firstClick(work: () => unknown) {
  return (event: MouseEvent) => void (event.detail <= 1 && work());
}
