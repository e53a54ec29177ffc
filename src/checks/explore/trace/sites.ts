import type { Evidence } from "../../../reduce/shapes.js";
import { cite } from "../../../repo/cite.js";
import type { Place } from "../routes.js";
import type { Site } from "./values.js";

export function citeSite({ file, call }: Site): Evidence {
  return cite(file, call.line);
}

export function placeOf({ file, call }: Site): Place {
  return { path: file.path, line: call.line };
}
