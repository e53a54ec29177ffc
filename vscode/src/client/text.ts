import { clip, oneLine } from "../../../src/text/strings.js";

/**
 * Others' words for a notification, a view's message or a pick list. There the editor turns `[a](command:b)` into a
 * button and `$(a)` into an icon, and it knows no escape for the first, so a space keeps the brackets apart.
 */
export function inert(text: string, max = 600): string {
  return clip(oneLine(text), max).replace(/([\]$])\(/g, "$1 (");
}

/** Whether the daemon's Host check lets in a browser that was sent to `external` instead of to its own port. */
export function isDirect(external: string, port: number): boolean {
  return ["127.0.0.1", "localhost"].some((host) => new URL(external).href === new URL(`http://${host}:${port}`).href);
}
