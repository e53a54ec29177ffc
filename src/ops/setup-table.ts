import * as z from "zod";
import { Names, operation } from "./operation.js";

const org = () => import("./handlers/org.js");

export const OrgView = z.object({
  animas: z.array(
    z.object({
      name: z.string(),
      speciality: z.string().nullable(),
      roles: z.array(z.string()),
      supervisor: z.string().nullable(),
      subordinates: z.array(z.string()),
      peers: z.array(z.string()),
    }),
  ),
  /** Swarm roles that nobody plays. */
  unplayed: z.array(z.string()),
});
export type OrgView = z.infer<typeof OrgView>;

export const Check = z.object({
  name: z.string(),
  status: z.enum(["ok", "warning", "failed"]),
  /** What was seen and, unless it is ok, how to mend it. */
  detail: z.string(),
});
export type Check = z.infer<typeof Check>;

/** The operations on the config, the roles and the chart. */
export const setupOperations = {
  init: operation(
    {
      roles: z.boolean().optional(),
      mcp: z.boolean().optional(),
      requirements: z.boolean().optional(),
      template: z.enum(["requirements", "code-review", "trio"]).default("requirements"),
    },
    z.object({ written: Names, kept: Names }),
    async () => (await import("./handlers/init.js")).init,
  ),
  trust: operation(
    { revoke: z.boolean().optional() },
    z.object({ path: z.string(), trusted: z.boolean() }),
    async () => (await import("./handlers/trust.js")).trust,
  ),
  doctor: operation(
    {},
    z.object({ ok: z.boolean(), checks: z.array(Check) }),
    async () => (await import("./handlers/doctor.js")).doctor,
  ),

  addRole: operation(
    {
      name: z.string(),
      under: z.string(),
      kind: z.enum(["reviewer", "explorer"]).default("reviewer"),
      code: z.boolean().optional(),
      speciality: z.string().optional(),
      pattern: Names.default([]),
      word: Names.default([]),
      severity: z.enum(["P0", "P1", "P2"]).default("P1"),
    },
    z.object({ role: z.string(), anima: z.string(), written: Names }),
    async () => (await import("./handlers/role.js")).addRole,
  ),
  org: operation({}, OrgView, async () => (await org()).chart),
  route: operation({ from: z.string(), to: z.string() }, z.object({ route: Names }), async () => (await org()).routeOf),
  prompt: operation(
    { name: z.string() },
    z.object({ name: z.string(), prompt: z.string() }),
    async () => (await org()).promptOf,
  ),
};
