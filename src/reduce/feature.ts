/** spec-kit, Kiro and OpenSpec keep each feature in a folder of its own under `specs/`. */
const SPEC_FOLDER = /^(?:.*\/)?specs\/[^/]+(?=\/[^/]+$)/i;

/** What ids and the gate's thresholds apply to: a spec's folder, or else the file. */
export function featureOf(path: string): string {
  return SPEC_FOLDER.exec(path)?.[0] ?? path;
}
