/** English singulars and plurals as Rails works them out for tables and parameters. Laravel nearly always agrees. */

const UNCOUNTABLE = /(?:^|_)(?:equipment|information|rice|money|species|series|fish|sheep|jeans|police|news)$/;

/** Endings, singular then plural, where the first match wins. `^` ties one to the start of a word. */
const ENDINGS = `
  person/people woman/women ^human/humans man/men child/children ^ox/oxen ^mouse/mice ^louse/lice quiz/quizzes
  matrix/matrices vertex/vertices index/indices ^axis/axes testis/testes crisis/crises analysis/analyses
  diagnosis/diagnoses prognosis/prognoses synopsis/synopses thesis/theses database/databases ^basis/bases
  octopus/octopi virus/viri alias/aliases status/statuses ^bus/buses campus/campuses bonus/bonuses
  buffalo/buffaloes tomato/tomatoes hero/heroes medium/media datum/data movie/movies zombie/zombies cookie/cookies
  hive/hives tive/tives drive/drives knife/knives wife/wives ^life/lives lf/lves rf/rves cache/caches
  ss/sses sh/shes ch/ches x/xes`
  .trim()
  .split(/\s+/)
  .map((pair) => pair.split("/"));

function swapEnding(word: string, from: 0 | 1): string | undefined {
  for (const pair of ENDINGS) {
    const [old = "", fresh = ""] = [pair[from], pair[1 - from]].map((one) => one?.replace("^", ""));
    if (!word.endsWith(old)) continue;
    const stem = word.slice(0, -old.length);
    if (!pair[0]?.startsWith("^") || !/[a-z]$/.test(stem)) return stem + fresh;
  }
  return undefined;
}

export function plural(word: string): string {
  if (UNCOUNTABLE.test(word) || /(?:people|children|media|data)$/.test(word)) return word;
  return swapEnding(word, 0) ?? (word.endsWith("s") ? word : `${word.replace(/(?<=[^aeiouy]|qu)y$/, "ie")}s`);
}

export function singular(word: string): string {
  if (UNCOUNTABLE.test(word) || /(?:ss|sis|status|alias|campus|bonus|^bus)$/.test(word)) return word;
  return swapEnding(word, 1) ?? word.replace(/(?<=[^aeiouy]|qu)ies$/, "y").replace(/s$/, "");
}

export function snakeCase(name: string): string {
  return name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, "_").toLowerCase();
}

export function pascalCase(name: string): string {
  return name.replace(/(?:^|_)([a-z\d])/g, (_, letter: string) => letter.toUpperCase());
}
