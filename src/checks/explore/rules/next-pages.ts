import { cite } from "../../../repo/cite.js";
import { type Found, fact } from "../facts.js";
import { citeFirst } from "../lines.js";
import { nextRoutes } from "../next.js";
import type { Survey } from "../survey.js";
import { exportsOf } from "../syntax/syntax.js";

export async function find(survey: Survey): Promise<Found> {
  const facts = [];
  for (const { file, url } of nextRoutes(survey).filter(({ role }) => role === "page")) {
    if (file.path.endsWith(".mdx")) {
      const heading = citeFirst(file, /^#/, /\p{L}/u);
      if (heading) facts.push(fact("page", url, "", heading));
      continue;
    }
    // A file with no default export is a helper that lives beside the pages.
    const page = exportsOf((await survey.parser([file]))(file)).find(({ name }) => name === "default");
    if (page) facts.push(fact("page", url, "", cite(file, page.line)));
  }
  return { facts };
}
