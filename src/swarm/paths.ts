/** Whether a path of the project is that file, or lies in that folder. `""` is the root. */
export function isUnder(place: string, path: string): boolean {
  return place === "" || path === place || path.startsWith(`${place}/`);
}
