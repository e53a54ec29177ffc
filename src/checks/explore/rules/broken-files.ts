import type { Found } from "../facts.js";
import type { Survey } from "../survey.js";

const PARSED = /\.(?:[cm]?[jt]s|[jt]sx|py|go|java|rb|php)$/;
/** Past this, reading every file after each edit would cost more than the list is worth. */
const MAX_FILES = 2000;

/**
 * The other rules parse only what can matter to them. This parses the files whose brackets do not pair up, so that the
 * scope manifest lists a half-written file wherever it lies.
 */
export async function find(survey: Survey): Promise<Found> {
  const isSmall = survey.paths.filter((path) => PARSED.test(path)).length <= MAX_FILES;
  const suspects = isSmall ? survey.files(PARSED).filter(({ text }) => isLopsided(text)) : [];
  if (suspects.length > 0) suspects.forEach(await survey.parser(suspects));
  return { facts: [] };
}

function isLopsided(text: string): boolean {
  const count = (char: string) => text.split(char).length;
  return count("(") !== count(")") || count("{") !== count("}") || count("[") !== count("]");
}
