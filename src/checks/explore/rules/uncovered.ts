import type { Evidence } from "../../../reduce/shapes.js";
import { isTemplate, languageOf } from "../../../repo/languages.js";
import { groupBy } from "../../../text/collections.js";
import { type Found, fact } from "../facts.js";
import { type Covered, ENTITIES, LANGUAGES, PAGES, ROUTES } from "../known/frameworks.js";
import { namedIn } from "../known.js";
import { CODE_LINE, citeFirst } from "../lines.js";
import type { Survey } from "../survey.js";

/** What may define routes, pages or entities that no rule reads, so that an empty table is not taken for the truth. */

/** A language is substantial with this share of the source files, or with this many. */
const [SHARE, MANY] = [0.1, 30];
/** Fewer templates are the shell of an app whose pages are elsewhere. */
const FEW_VIEWS = 3;

export function find(survey: Survey, covered: readonly Covered[]): Found {
  const { paths, repo, say } = survey;
  const isRead = (name: string, what: string) => covered.some((one) => one === `${name} ${what}`);
  const firstLineOf = (files: readonly string[]) =>
    files.slice(0, 5).flatMap((path) => {
      const file = repo.read(path);
      return (file && citeFirst(file, CODE_LINE)) ?? [];
    })[0];
  const unreadFact = (name: string, en: string, ja: string, evidence: Evidence) =>
    fact("uncovered", name, say(`no rule reads its ${en}`, `${ja}を読むルールはありません`), evidence);
  const sources = paths.filter(languageOf);
  const languages = [...groupBy(sources, (path) => languageOf(path) ?? "")].flatMap(([language, own]) => {
    if (!LANGUAGES.some((one) => one === language) || isRead(language, "code")) return [];
    if (own.length < Math.min(MANY, sources.length * SHARE)) return [];
    const evidence = firstLineOf(own);
    const value = say("no rule reads this language's code", "この言語のコードを読むルールはありません");
    return evidence ? fact("uncovered", language, value, evidence) : [];
  });
  const unread = (table: Record<string, string>, en: string, ja: string) =>
    namedIn(survey, table)
      .filter(({ name }) => !isRead(name, en))
      .map(({ name, evidence }) => unreadFact(name, en, ja, evidence));
  const views = paths.filter((path) => isTemplate(path) && !/mail/i.test(path));
  const view = views.length >= FEW_VIEWS ? firstLineOf(views) : undefined;
  return {
    facts: [
      ...languages,
      ...unread(ROUTES, "routes", "ルート"),
      ...unread(PAGES, "pages", "ページ"),
      ...(view ? [unreadFact("server templates", "pages", "ページ", view)] : []),
      ...unread(ENTITIES, "entities", "エンティティ"),
    ],
  };
}
