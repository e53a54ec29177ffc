import { InputError } from "../../errors.js";
import { MAX_MESSAGE } from "../../mail/office.js";
import { maskSecrets } from "../../text/secrets.js";

/** A goal, a task or a message, as it may be logged. */
export function checkedText(text: string): string {
  if (text.trim() !== "" && text.length <= MAX_MESSAGE) return maskSecrets(text.trim());
  throw new InputError(
    "invalid_text",
    `The text takes 1 to ${MAX_MESSAGE} characters. Put longer material in a file of the project, and name it.`,
  );
}
