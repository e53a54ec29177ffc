/** Code can be a maze, so whatever follows it has a limit, and throws a RangeError there, as a full stack does. */

/** A longer string is unknown, so that code which doubles one cannot fill the memory. */
export const MAX_TEXT = 2000;

/** False if the work reached a limit. */
export function finishes(work: () => void): boolean {
  try {
    work();
    return true;
  } catch (error) {
    if (error instanceof RangeError) return false;
    throw error;
  }
}
