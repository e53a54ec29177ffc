import type { Dialect } from "../model/dialect.js";
import { findEndpoint, noEndpointError, publicUrl } from "../model/endpoint.js";
import type { Model, Target } from "../model/model.js";
import type { Anima } from "../org/org.js";
import type { Project } from "./project.js";
import type { Part, Team } from "./team.js";

type Served = { readonly anima: Anima; readonly role: Pick<Part["role"], "tier"> };

/** The model that a part would use: its anima's own, or else its tier's. `undefined` means rules only. */
function modelOf({ settings }: Project, { anima, role }: Served): string | undefined {
  if (settings.modelOff) return undefined;
  return settings.animas[anima.name]?.model || (role.tier === "strong" ? settings.strongModel : settings.model);
}

export interface Serving {
  /** A caller's own function, which then serves every model name. */
  readonly modelFunction?: Model;
  /** False where no call will be made. */
  readonly needsEndpoint?: boolean;
  /** Hears of a model whose server takes no `json_schema`, so that only the prompt holds the schema. */
  readonly onSchemaRefused?: (model: string) => void;
}

/** Who serves each part. A named model that has no key or endpoint is an error here, before any work. */
export function findTargets<Who extends Served>(
  project: Project,
  parts: readonly Who[],
  serving: Serving,
): Map<Who, Target> {
  const { settings, fleet, warn } = project;
  const byServer = new Map<string, Target>();
  const connect = (name: string, credential: string | undefined): Target => {
    if (serving.modelFunction) return { name, endpoint: "function:", call: serving.modelFunction };
    const onNarrow = ({ tools, format }: Partial<Dialect>) => {
      if (tools === "no")
        warn(`${name} takes no tools, so its animas work from the rules' facts and cannot read files.`);
      if (format) serving.onSchemaRefused?.(name);
    };
    if (fleet && serving.needsEndpoint !== false) {
      if (credential) warn(`The credential "${credential}" is not used with a queue: any worker of ${name} may serve.`);
      return fleet.target(name, onNarrow);
    }
    const endpoint = findEndpoint(settings, credential);
    if (!endpoint) {
      if (serving.needsEndpoint === false)
        return { name, endpoint: "none:", call: () => Promise.reject(noEndpointError(name)) };
      throw noEndpointError(name);
    }
    // The client is loaded by the first call, which a cached or resumed run never makes.
    let model: Promise<Model> | undefined;
    const call: Model = async (request, signal, onText) => {
      model ??= import("../model/openai.js").then(({ openaiModel }) => openaiModel(endpoint, onNarrow));
      return (await model)(request, signal, onText);
    };
    return { name, endpoint: publicUrl(endpoint), call };
  };

  const targets = new Map<Who, Target>();
  for (const part of parts) {
    const name = modelOf(project, part);
    if (!name) continue;
    const credential = settings.animas[part.anima.name]?.credential;
    const key = JSON.stringify([name, credential]);
    const target = byServer.get(key) ?? connect(name, credential);
    byServer.set(key, target);
    targets.set(part, target);
  }
  return targets;
}

/** Who serves each anima when it works by position: its own model, or that of its strongest role. */
export function crewTargets(project: Project, team: Team, serving: Serving): Map<Anima, Target> {
  const tierOf = (anima: Anima) => (team.rolesOf(anima).some((role) => role.tier === "strong") ? "strong" : "default");
  const members = team.org.animas.map((anima) => ({ anima, role: { tier: tierOf(anima) } as const }));
  return new Map([...findTargets(project, members, serving)].map(([{ anima }, target]) => [anima, target]));
}
