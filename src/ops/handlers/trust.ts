import { distrustProject, trustProject } from "../../config/trust.js";
import { type Invocation, rootOf } from "../../swarm/project.js";

export function trust(invocation: Invocation, { revoke }: { revoke?: boolean }) {
  const path = rootOf(invocation);
  (revoke ? distrustProject : trustProject)(path);
  return { path, trusted: !revoke };
}
