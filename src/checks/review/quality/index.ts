import type { ReviewRule } from "../rule.js";
import { compoundStory } from "./compound-story.js";
import { dictatedDesign } from "./dictated-design.js";
import { extraText } from "./extra-text.js";
import { malformedStory } from "./malformed-story.js";
import { noValue } from "./no-value.js";
import { oddTemplate } from "./odd-template.js";
import { oversizeStory } from "./oversize-story.js";
import { placeholder } from "./placeholder.js";
import { vagueCriteria } from "./vague-criteria.js";
import { vaguePronoun } from "./vague-pronoun.js";
import { vagueWord } from "./vague-word.js";
import { weakVerb } from "./weak-verb.js";

export const QUALITY: readonly ReviewRule[] = [
  malformedStory,
  compoundStory,
  extraText,
  oddTemplate,
  noValue,
  vagueWord,
  vagueCriteria,
  vaguePronoun,
  weakVerb,
  dictatedDesign,
  oversizeStory,
  placeholder,
];
