import { clip, oneLine } from "./strings.js";

/** Text for between Mermaid's quotes. It finds directives, `direction LR`, icons and formulas even there. */
export function mermaidText(text: string): string {
  const entity = (char: string) => `#${char.codePointAt(0)};`;
  return oneLine(clip(text, 100)).replace(/["#<>&`%\\$*{}]|:(?!\w*(?: |$))|(?<=direction)\s/gi, entity) || " ";
}
