import type { ReviewRule } from "../rule.js";
import { noCriteria } from "./no-criteria.js";
import { noFailureCase } from "./no-failure-case.js";
import { noPriority } from "./no-priority.js";

export const COMPLETENESS: readonly ReviewRule[] = [noCriteria, noFailureCase, noPriority];
