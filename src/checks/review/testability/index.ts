import type { ReviewRule } from "../rule.js";
import { incompleteScenario } from "./incomplete-scenario.js";
import { subjectiveResult } from "./subjective-result.js";

export const TESTABILITY: readonly ReviewRule[] = [incompleteScenario, subjectiveResult];
