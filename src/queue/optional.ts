import { errno, InputError } from "../errors.js";

/** Loads code that needs bullmq and ioredis, which an install may have left out. */
export async function withQueuePackages<Module>(load: () => Promise<Module>): Promise<Module> {
  try {
    return await load();
  } catch (error) {
    if (!errno(error)?.endsWith("MODULE_NOT_FOUND")) throw error;
    throw new InputError(
      "queue_not_installed",
      "A queue needs the optional packages bullmq and ioredis, and this install lacks them. " +
        "Install AnimaWorks again with npm's --include=optional.",
    );
  }
}
