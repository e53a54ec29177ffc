import { sectionRule } from "./framing.js";

export const noMetrics = sectionRule({
  name: "no-metrics",
  part: "metrics",
  heading: ["Success Metrics", "成功指標"],
  why: [
    "Without a metric, nobody can say afterwards whether the work paid off.",
    "指標がなければ、成果があったかどうかを後から判断できません。",
  ],
  fix: [
    'Under "Success Metrics", give each metric a target and a way to measure it.',
    "「成功指標」に、指標ごとの目標値と測定方法を書いてください。",
  ],
});
