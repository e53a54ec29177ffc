import type { SourceFile } from "../../../repo/cite.js";
import type { Found } from "../facts.js";
import { isPattern, Urls } from "../python/django-urls.js";
import { Program, pythonFiles } from "../python/program.js";
import { askMethods, askPaths, askPrefixes } from "../routes.js";
import type { Survey } from "../survey.js";
import { placeOf } from "../trace/sites.js";
import { force, member, type Value } from "../trace/values.js";

export async function find(survey: Survey): Promise<Found> {
  const files = pythonFiles(survey, "django|rest_framework", /\b(?:ROOT_URLCONF|urlpatterns)\b/);
  if (files.length === 0) return { facts: [] };
  const program = new Program(survey, await survey.parser(files));
  const settings = files.filter(({ text }) => text.includes("ROOT_URLCONF"));
  const roots: [SourceFile, Value][] = [];
  for (const file of settings) {
    program.attempt(file, () => {
      const module = program.tracer.load(file);
      // django-configurations keeps settings in classes.
      const holders = [module, ...program.classes.filter(({ scope }) => scope.file === file)];

      for (const name of holders.map((one) => force(member(one, "ROOT_URLCONF")))) {
        if (typeof name === "string") roots.push([file, program.imported(file, name)]);
      }
    });
  }
  // Settings are often kept out of the repository; `startproject` puts the root beside the server's entry point.
  const besideServer = ({ path }: SourceFile) =>
    /(?:^|\/)urls\.py$/.test(path) && survey.paths.includes(`${path.slice(0, -7)}wsgi.py`);
  if (roots.length === 0)
    roots.push(
      ...files.filter(besideServer).map((file): [SourceFile, Value] => [file, program.imported(file, ".urls")]),
    );

  const urls = new Urls(program.run(files));
  for (const [file, root] of roots) program.attempt(file, () => urls.visit(root, { path: "", evidence: [], via: [] }));
  const { say } = survey;
  const unplaced = program.made.filter((made) => isPattern(made) && !urls.reached.has(made.site.file));
  return {
    facts: urls.facts,
    questions: [
      ...askPaths(urls.unnamed, say),
      ...askMethods(urls.unknown, say),
      ...askPrefixes(
        unplaced.map(({ site }) => placeOf(site)),
        "Django",
        say,
      ),
    ],
  };
}
