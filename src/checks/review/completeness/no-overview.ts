import { sectionRule } from "./framing.js";

export const noOverview = sectionRule({
  name: "no-overview",
  part: "overview",
  heading: ["Overview", "概要"],
  why: [
    "Without an overview, a reader cannot tell what the stories add up to.",
    "概要がなければ、ストーリー全体で何を目指すのかが読み取れません。",
  ],
  fix: [
    'Under "Overview", say in a few sentences what is built, for whom and why.',
    "「概要」に、何を、誰のために、なぜ作るのかを数文で書いてください。",
  ],
});
