import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { withAnimas } from "../../config/edit.js";
import { PACKAGE_ROOT } from "../../config/packaged.js";
import { InputError } from "../../errors.js";
import { writeWhole } from "../../log/atomic.js";
import { type Invocation, openProject } from "../../swarm/project.js";
import { declaredRule } from "../../swarm/role-rules.js";
import { findRole } from "../../swarm/roles.js";
import { Team } from "../../swarm/team.js";
import { fold } from "../../text/strings.js";
import { chartFile } from "./chart-file.js";
import { createFile } from "./create-file.js";

interface NewRole {
  readonly name: string;
  readonly under: string;
  readonly kind: "reviewer" | "explorer";
  readonly code?: boolean;
  readonly speciality?: string;
  readonly pattern: readonly string[];
  readonly word: readonly string[];
  readonly severity: "P0" | "P1" | "P2";
}

const RULES_HINT = `# Rules need no model. Each line that matches is a finding; one P0 or two P1 reject.
# rules:
#   - name: no-eval
#     pattern: '\\beval\\('   # a regular expression; or words: [TBD, TODO]
#     severity: P0
#     message: eval runs text as code.
#     fix: Parse the text instead.
`;

/** Writes a role file, its prompt and an anima to play it. Everything is checked before anything is written. */
export function addRole(invocation: Invocation, input: NewRole) {
  const project = openProject(invocation);
  const { root, settings, warn } = project;
  const team = new Team(project);
  const [, prefix, name = ""] = /^(?:(reviewer|explorer):)?([\p{L}\p{N}][\p{L}\p{N}_-]{0,39})$/u.exec(input.name) ?? [];
  if (name === "")
    throw new InputError("invalid_name", `"${input.name}" cannot name a role. Use up to 40 letters, digits, - and _.`);
  const kind = prefix ?? input.kind;
  const [role, stem] = [`${kind}:${name}`, `${kind}-${name}`];
  const [roleFile, promptFile] = [`agents/${stem}.yaml`, `prompts/${stem}.md`];
  const supervisor = team.org.find(input.under);
  const taken =
    (findRole(team.roles, role) && `The role ${role}`) ||
    (team.org.animas.some((anima) => fold(anima.name) === fold(name)) && `An anima named ${name}`) ||
    [roleFile, promptFile].find((file) => existsSync(join(root, file)));
  if (taken) throw new InputError("name_taken", `${taken} exists already. Choose another name.`);

  const { severity } = input;
  const rules = [
    ...input.pattern.map((pattern, i) => ({ name: `${name}-${i + 1}`, pattern, severity })),
    ...(input.word.length > 0 ? [{ name: `${name}-words`, words: input.word, severity }] : []),
  ];
  if (kind === "explorer" && (rules.length > 0 || input.code)) {
    throw new InputError("usage", "--code, --pattern and --word are for reviewers. Leave them out for an explorer.");
  }
  for (const rule of rules) declaredRule(rule, { file: "--pattern", category: name, locale: settings.locale, warn });

  const speciality = input.speciality ?? name;
  const config = chartFile(project, invocation.config);
  const chart = withAnimas(config.bytes, { [name]: { supervisor: supervisor.name, speciality, role } }, config.shown);
  const definition =
    kind === "explorer"
      ? stringify({ kind, description: speciality, prompt: stem, tools: ["list_files", "read_file", "search"] })
      : `${stringify({ kind, description: speciality, prompt: stem, categories: [name] })}` +
        `subject: ${input.code ? "code" : "requirements"} # requirements or code\n` +
        (rules.length > 0 ? stringify({ rules }) : RULES_HINT);
  const starter = readFileSync(join(PACKAGE_ROOT, `templates/prompts/${kind}.${settings.locale}.md`), "utf8");
  createFile(root, roleFile, definition);
  createFile(
    root,
    promptFile,
    starter.replaceAll("SPECIALITY", () => speciality),
  );
  writeWhole(config.path, chart, { mode: config.mode });

  const unplayed = new Team(openProject({ ...invocation, warn() {} })).unplayed.filter(
    (it) => !findRole(team.unplayed, it.name),
  );
  if (unplayed.length > 0)
    warn(
      `${supervisor.name} now has a subordinate, so nobody plays ${unplayed.map((it) => it.name).join(", ")}. Name them under its "role".`,
    );
  return { role, anima: name, written: [roleFile, promptFile, config.shown] };
}
