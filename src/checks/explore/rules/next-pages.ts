import { cite } from "../../../repo/cite.js";
import type { Found } from "../facts.js";
import { citeFirst } from "../lines.js";
import { nextRoutes, routeFact } from "../next/routes.js";
import type { Survey } from "../survey.js";
import { exportsOf } from "../syntax/syntax.js";

export async function find(survey: Survey): Promise<Found> {
  const { routes, questions } = await nextRoutes(survey);
  const pages = routes.filter(({ role }) => role === "page");
  const parse = await survey.parser(pages.map(({ file }) => file).filter(({ path }) => !MARKDOWN.test(path)));
  const facts = pages.flatMap((route) => {
    const { file } = route;
    // A script with no default export is a helper that lives beside the pages.
    const page = MARKDOWN.test(file.path) ? undefined : exportsOf(parse(file)).find(({ name }) => name === "default");
    const evidence = MARKDOWN.test(file.path) ? citeFirst(file, /^#/, /\p{L}/u) : page && cite(file, page.line);
    return evidence ? routeFact(route, "", "", evidence) : [];
  });
  return { facts, questions };
}

const MARKDOWN = /\.mdx?$/;
