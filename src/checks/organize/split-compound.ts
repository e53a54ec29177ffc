import { clausesOf } from "../../spec/clauses.js";
import { maskSecrets } from "../../text/secrets.js";
import { clip } from "../../text/strings.js";
import { splittable } from "./found.js";
import { capital, keyOf, tokensOf } from "./phrases.js";
import { requestsIn } from "./requests.js";
import type { OrganizeRule } from "./rule.js";
import { kindOf } from "./verbs.js";
import { requestIn } from "./wishes.js";

/** A story that the review found to ask for several features → a child for each, if its words divide cleanly. */
export const splitCompound: OrganizeRule = {
  name: "split-compound",
  propose(input) {
    const { say } = input;
    const proposals = splittable(input, "compound-story").flatMap(({ node, story, finding, place }) => {
      const text = maskSecrets(story.text);
      const { means = "" } = clausesOf(text);
      const request = requestIn(means);
      const parts = requestsIn(request);
      if (parts.length < 2) return [];
      const shares = parts.map((): string[] => []);
      for (const { id, text: criterion } of story.criteria) {
        const owner = shares[parts.findIndex((part) => speaksOf(criterion, part))];
        // A criterion that names no one part holds for each.
        for (const share of owner ? [owner] : shares) share.push(maskSecrets(`- ${id ? `${id}: ` : ""}${criterion}`));
      }
      const suggested_children = parts.map((part, i) => ({
        title: clip(capital(part), 120),
        context: [text.includes(request) ? text.replace(request, () => part) : part, ...(shares[i] ?? [])].join("\n"),
        suggested_status: null,
      }));
      const reason = say(
        `Finding ${finding} (${place}) says that this story asks for more than one thing. Each of these ${parts.length} could be estimated and released alone.`,
        `指摘 ${finding}（${place}）によると、このストーリーは複数の機能を求めています。${parts.length} つに分けると、別々に見積もってリリースできそうです。`,
      );
      const score = 0.72 + 0.05 * Math.min(parts.length, 4) - request.length / 2000;
      return [{ target_node_id: node.id, target_title: node.title, reason, suggested_children, score }];
    });
    return { decomposition_proposals: proposals };
  },
};

/** Whether a criterion uses the part's verb, in any tense. */
function speaksOf(criterion: string, part: string): boolean {
  const verb = /を(.{2,8}?)(?:し|する|でき)/.exec(part)?.[1] ?? keyOf(tokensOf(part).slice(0, 1));
  if (kindOf(verb) === "view") return false;
  return /^\p{ASCII}/u.test(verb)
    ? tokensOf(criterion.toLowerCase()).some((word) => word.startsWith(verb.replace(/[ey]$/, "")))
    : criterion.includes(verb);
}
