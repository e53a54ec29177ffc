import { maskSecrets } from "../../text/secrets.js";
import { clip } from "../../text/strings.js";
import { splittable } from "./found.js";
import type { OrganizeRule } from "./rule.js";
import { slicesOf } from "./slices.js";

const MAX_NAME = 50;

/** A story that the review found oversize → children that share out its criteria. */
export const splitOversize: OrganizeRule = {
  name: "split-oversize",
  propose(input) {
    const { say } = input;
    const proposals = splittable(input, "oversize-story").flatMap(({ node, story, finding, place }) => {
      const slices = slicesOf(story, say);
      if (slices.length < 2) return [];
      // A story without a heading has a whole sentence for a title, which would bury what tells its children apart.
      const name = node.title.length > MAX_NAME ? (story.id ?? clip(node.title, MAX_NAME)) : node.title;
      const suggested_children = slices.map(({ label, criteria }) => ({
        title: maskSecrets(`${name}: ${label}`),
        context: maskSecrets(criteria.map(({ id, text }) => `- ${id ? `${id}: ` : ""}${text}`).join("\n")),
        suggested_status: null,
      }));
      const reason = say(
        `Finding ${finding} (${place}) calls this story oversize. ` +
          `Its ${story.criteria.length} criteria could be built and tested in ${slices.length} smaller parts.`,
        `指摘 ${finding}（${place}）によると、このストーリーは大きすぎます。` +
          `受け入れ基準 ${story.criteria.length} 件を ${slices.length} つに分けると、実装もテストも進めやすそうです。`,
      );
      const score = 0.94 + Math.min(story.criteria.length, 30) / 500;
      return [{ target_node_id: node.id, target_title: node.title, reason, suggested_children, score }];
    });
    return { decomposition_proposals: proposals };
  },
};
