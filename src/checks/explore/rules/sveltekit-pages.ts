import type { Found } from "../facts.js";
import { citeFirst } from "../lines.js";
import { sveltekitRoutes } from "../pages/sveltekit.js";
import { page } from "../routes.js";
import type { Survey } from "../survey.js";

export function find(survey: Survey): Found {
  const routes = sveltekitRoutes(survey, /\/\+page(?:@[^/]*)?\.(?:svelte|md|svx)$/);
  return {
    facts: routes.flatMap(({ file, segments }) => {
      // An empty file shows nothing: it stands beside a `load` that redirects.
      const evidence = citeFirst(file, /<(?:title|h1)\b/, /^<(?!script|style|\/|!)/);
      return evidence ? page(segments, evidence) : [];
    }),
  };
}
