import { cite } from "../../../../repo/cite.js";
import type { Say } from "../../../../text/locale.js";
import { byText, clip, fold } from "../../../../text/strings.js";
import { nameOf, nameOfCriterion } from "../../rule.js";
import type { Cluster } from "./clusters.js";
import type { Saying } from "./sayings.js";

/** What every finding about a cluster has. The later side of its gravest link is the place at fault. */
export function aboutCluster({ links: [{ a, b, severity }], places }: Cluster, say: Say) {
  const rest = places.filter((place) => place !== a && place !== b);
  const where = a.document === b.document ? say(`line ${a.item.line}`, `${a.item.line} 行目`) : placeOf(a);
  const wordings = [...new Set(places.map(({ item }) => clip(fold(item.text), 200)))].sort(byText);
  return {
    later: nameOfSaying(b, say),
    earlier: say(`${nameOfSaying(a, say)} (${where})`, `${nameOfSaying(a, say)}（${where}）`),
    others:
      rest.length === 0
        ? ""
        : say(` It concerns ${places.length} places in all.`, `該当は全部で ${places.length} 箇所です。`),
    remark: {
      severity,
      evidence: [b, ...rest, a].map(({ document, item }) => cite(document.file, item.line)),
      subject: wordings.slice(0, 2).join(" / "),
    },
  };
}

function placeOf({ document, item }: Saying): string {
  return `${document.path}:${item.line}`;
}

function nameOfSaying({ kind, story, item }: Saying, say: Say): string {
  return kind === "criterion" && story ? nameOfCriterion(story, item, say) : nameOf(item, say);
}
