import { cite } from "../../../repo/cite.js";
import type { Found } from "../facts.js";
import { sveltekitRoutes } from "../pages/sveltekit.js";
import { endpoint } from "../routes.js";
import type { Survey } from "../survey.js";
import { exportsOf } from "../syntax/syntax.js";

const HANDLER = /^(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|fallback)$/;

export async function find(survey: Survey): Promise<Found> {
  const routes = sveltekitRoutes(survey, /\/\+server\.[jt]s$/);
  const parse = await survey.parser(routes.map(({ file }) => file));
  return {
    facts: routes.flatMap(({ file, segments }) =>
      exportsOf(parse(file))
        .filter(({ name }) => HANDLER.test(name))
        .map(({ name, line }) => endpoint(name === "fallback" ? "ALL" : name, segments, cite(file, line, name))),
    ),
  };
}
