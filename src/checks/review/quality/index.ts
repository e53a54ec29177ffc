import type { ReviewRule } from "../rule.js";
import { oversizeStory } from "./oversize-story.js";
import { vagueWord } from "./vague-word.js";

export const QUALITY: readonly ReviewRule[] = [vagueWord, oversizeStory];
