import { InputError } from "../../errors.js";
import type { FactDraft } from "../../reduce/shapes.js";
import type { Repo } from "../../repo/repo.js";
import type { Say } from "../../text/locale.js";
import { suggest } from "../../text/strings.js";
import { type Found, mergeFacts } from "./facts.js";
import type { Survey } from "./survey.js";

const RULES = new Map<string, () => Promise<{ find(survey: Survey): Found | Promise<Found> }>>([
  ["languages", () => import("./rules/languages.js")],
  ["manifests", () => import("./rules/manifests.js")],
  ["express-routes", () => import("./rules/express-routes.js")],
  ["next-endpoints", () => import("./rules/next-endpoints.js")],
  ["next-pages", () => import("./rules/next-pages.js")],
  ["prisma-models", () => import("./rules/prisma-models.js")],
  ["limits", () => import("./rules/limits.js")],
  ["ui-libraries", () => import("./rules/ui-libraries.js")],
  ["services", () => import("./rules/services.js")],
  ["env-vars", () => import("./rules/env-vars.js")],
  ["safeguards", () => import("./rules/safeguards.js")],
]);

export const EXPLORE_RULES: readonly string[] = [...RULES.keys()];

/** The rule pass of every explorer in one run. They share what is read and parsed, and each rule runs once. */
export function createExplorer(
  repo: Repo,
  say: Say,
): (rules: readonly string[]) => Promise<{ facts: FactDraft[]; questions: string[] }> {
  let survey: Promise<Survey> | undefined;
  const results = new Map<string, Promise<Found>>();

  async function run(name: string): Promise<Found> {
    const load = RULES.get(name);
    if (!load)
      throw new InputError("unknown_rule", `No explorer rule is named "${name}". ${suggest(name, EXPLORE_RULES)}`);
    survey ??= import("./survey.js").then(({ Survey }) => new Survey(repo, say));
    const [rule, shared] = await Promise.all([load(), survey]);
    return rule.find(shared);
  }

  function runOnce(name: string): Promise<Found> {
    const result = results.get(name) ?? run(name);
    results.set(name, result);
    return result;
  }

  return async (rules) => {
    const found = await Promise.all([...new Set(rules)].sort().map(runOnce));
    return {
      facts: mergeFacts(found.flatMap(({ facts }) => facts)),
      questions: [...new Set(found.flatMap(({ questions }) => questions ?? []))],
    };
  };
}
