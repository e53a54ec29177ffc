/** Apart from the writers, so that the command line can offer the formats without loading them. */
export const EXPORT_FORMATS = ["json", "csv", "markdown", "mermaid"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

const ENDINGS = new Map<string, ExportFormat>([
  ["md", "markdown"],
  ["mmd", "mermaid"],
]);

/** The format of this name or file ending, in any letter case. */
export function formatCalled(word: string): ExportFormat | undefined {
  const name = word.toLowerCase();
  return ENDINGS.get(name) ?? EXPORT_FORMATS.find((format) => format === name);
}
