import type { ReviewRule } from "../rule.js";
import { danglingReference } from "./dangling-reference.js";
import { repeatedId } from "./repeated-id.js";

export const CONSISTENCY: readonly ReviewRule[] = [repeatedId, danglingReference];
