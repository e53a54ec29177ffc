import { sectionRule } from "./framing.js";

export const noNonGoals = sectionRule({
  name: "no-non-goals",
  part: "nonGoals",
  heading: ["Non-Goals", "非ゴール"],
  why: [
    "What is not ruled out in writing tends to get built, or argued over.",
    "対象外と明記されていないものは、いつの間にか作られるか、議論の種になります。",
  ],
  fix: [
    'Under "Non-Goals", list what a reader might expect and will not get.',
    "「非ゴール」に、期待されそうで今回は作らないものを列挙してください。",
  ],
});
