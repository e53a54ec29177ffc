import type { Driver, RunOptions } from "../../swarm/drive.js";
import { type Estimated, estimateJob } from "../../swarm/estimate.js";
import { openProject } from "../../swarm/project.js";
import { setScene } from "../../swarm/scene.js";
import type { Estimate } from "../shapes.js";

export async function estimate(driver: Driver, { budget, ...job }: Estimated & RunOptions): Promise<Estimate> {
  // Nothing is sent, so no key is needed to ask what a model would cost.
  const scene = await setScene(openProject(driver), { needsEndpoint: false });
  const { usd, tokens } = scene.settings.budget;
  return { dry_run: true, ...(await estimateJob(scene, job)), cap: { usd, tokens, ...budget } };
}
