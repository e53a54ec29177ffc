import type { Evidence } from "../../../reduce/shapes.js";
import type { Found } from "../facts.js";
import { type Code, isA, part } from "../follow/code.js";
import { Follower } from "../follow/follower.js";
import { inside } from "../follow/scan.js";
import { scriptsUsing } from "../js/users.js";
import { shownBy } from "../pages/react-views.js";
import { FRAME, placePages, plainParameters, type Sighting } from "../pages/sightings.js";
import { filePages } from "../pages/vue-files.js";
import type { Survey } from "../survey.js";
import { keyOf } from "../syntax/read.js";

const MAX_DEPTH = 20;
const CATCH_ALL = /(?:^|\/)(?:\*|:\w{1,100}\(\.[*+]\)[*+?]?)$/;

interface Parent {
  /** Not set if it is not known. */
  readonly path?: string;
  readonly depth: number;
  readonly evidence: readonly Evidence[];
}

/** Every table of routes counts, not only the one given to the router: apps add most of theirs after the login. */
export async function find(survey: Survey): Promise<Found> {
  const files = scriptsUsing(survey, ["vue-router"], /\b(?:components?|children)["']?\s{0,9}:/).filter(({ text }) =>
    /\bpath["']?\s{0,9}:/.test(text),
  );
  const fromFiles = filePages(survey);
  if (files.length === 0) return { facts: fromFiles };
  const follower = await Follower.of(survey, files);
  const sightings: Sighting[] = [];

  /** Gives the route's whole path. */
  function read(route: Code, parent: Parent): string | undefined {
    const given = follower.entries(route);
    const path = given.get("path");
    if (!path || parent.depth > MAX_DEPTH) return undefined;
    const own = follower.text(path);
    const here = follower.cite(path, parent.evidence[0]?.line);
    const isRooted = own !== undefined && /^[/*]/.test(own);
    const full = isRooted ? own : own === undefined || parent.path === undefined ? undefined : `${parent.path}/${own}`;
    const evidence = [here, ...(isRooted ? [] : parent.evidence)] as const;
    const below = follower
      .items(given.get("children"))
      .map((child) => read(child, { path: full, depth: parent.depth + 1, evidence }));
    // A component that is named by a string belongs to a menu from a server, not to the router.
    const view = [given.get("component"), given.get("components")].find((one) => one && !isA(one, "text"));
    const hasIndex = below.some((child) => child !== undefined && trimmed(child) === trimmed(full ?? ""));
    const isFrame =
      hasIndex || (below.length > 0 && shownBy(view?.node ?? route.node).every((name) => FRAME.test(name)));
    const isNotFound = CATCH_ALL.test(own ?? "") && /^\/?$/.test(own?.replace(CATCH_ALL, "") ?? "");
    const isPage = view && !follower.get(route, "redirect") && !isFrame && !isNotFound;
    const doubt = isPage && full === undefined ? (own === undefined ? "path" : "prefix") : undefined;
    const pages = isPage && full !== undefined ? [plainParameters(full).replace(/\*$/, ":pathMatch")] : [];
    sightings.push({ node: route.node, depth: parent.depth, evidence, pages, doubt });
    return full;
  }

  function scan(code: Code): void {
    const keys = isA(code, "object") ? code.node.entries.map(keyOf) : [];
    if (keys.includes("path")) read(code, { depth: 0, evidence: [] });
    else if (isA(code, "array")) for (const one of code.node.parts) scanItem(part(code, one));
    else inside(code).forEach(scan);
  }

  /** A table may be made of calls such as `page("/about", About)`. */
  function scanItem(code: Code): void {
    const made = isA(code, "call") ? follower.follow(code) : code;
    if (made.node !== code.node && isA(made, "object")) read(made, { depth: 1, evidence: [] });
    else scan(code);
  }

  follower.each(files, scan);
  const found = placePages(sightings, "Vue Router", survey.say);
  return { ...found, facts: [...found.facts, ...fromFiles] };
}

function trimmed(path: string): string {
  return path.split("/").filter(Boolean).join("/");
}
