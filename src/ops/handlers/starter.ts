import { basename } from "node:path";
import { createExplorer } from "../../checks/explore/index.js";
import { starterDocument } from "../../report/starter.js";
import { type Invocation, openProject } from "../../swarm/project.js";
import { rulesOf } from "../../swarm/scene.js";
import { Team } from "../../swarm/team.js";
import { maskSecrets } from "../../text/secrets.js";

/** The text of a first requirements document, from what the chart's explorers find by their rules. */
export async function starterText(invocation: Invocation): Promise<string> {
  const project = openProject(invocation);
  const { root, work, say } = project;
  const rules = new Team(project).partsOf("explorer").flatMap(({ role }) => rulesOf(project, role));
  const { facts } = await createExplorer(work.openRepo(), say)(rules);
  return maskSecrets(starterDocument(basename(root), facts, say));
}
