import { REVIEW_RULES, ruleNamed } from "../../checks/review/index.js";
import { type Invocation, openProject } from "../../swarm/project.js";
import { checkRoles, rulesOf } from "../../swarm/scene.js";
import { Team } from "../../swarm/team.js";
import type { RulesView } from "../shapes.js";

/** The review rules as this project's config and chart have them. */
export function rules(invocation: Invocation, { name }: { name?: string }): RulesView {
  const project = openProject(invocation);
  const { settings, say } = project;
  const team = new Team(project);
  checkRoles(project, team);
  const reviewers = team.roles.filter(({ kind }) => kind === "reviewer");
  const played = new Set(team.partsOf("reviewer").map(({ role }) => role));
  const standing = (rule: { name: string; severity: "P0" | "P1" | "P2" }) => {
    const roles = reviewers.filter((role) => role.rules.includes(rule.name));
    const setting = settings.rules[rule.name];
    return {
      name: rule.name,
      severity: setting === undefined || setting === "off" ? rule.severity : setting,
      on: roles.some((role) => played.has(role) && rulesOf(project, role).includes(rule.name)),
      roles: roles.map((role) => role.name),
    };
  };
  const declared = reviewers.flatMap((role) => role.declared);
  const isOwn = declared.some((rule) => rule.name === name);
  const builtIn = name === undefined ? REVIEW_RULES : isOwn ? [] : [ruleNamed(name.toLowerCase())];
  return {
    rules: [
      ...builtIn.map((rule) => ({
        ...standing(rule),
        why: say(...rule.why),
        fix: say(...rule.fix),
        bad: rule.example.bad,
        good: rule.example.good,
        ...(settings.rules[rule.name] === undefined && { when_long: rule.whenLong, blocks_in: rule.blocksIn?.slice() }),
        ...(rule.example.code && { code: `${rule.example.code.key} ${rule.example.code.value}`.trim() }),
      })),
      ...declared
        .filter((rule) => name === undefined || rule.name === name)
        .map((rule) => ({ ...standing(rule), why: rule.message ?? rule.file, fix: rule.fix, bad: "", good: "" })),
    ],
  };
}
