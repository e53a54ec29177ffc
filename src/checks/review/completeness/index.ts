import type { ReviewRule } from "../rule.js";
import { noCriteria } from "./no-criteria.js";
import { noEpic } from "./no-epic.js";
import { noFailureCase } from "./no-failure-case.js";
import { noMetrics } from "./no-metrics.js";
import { noNonGoals } from "./no-non-goals.js";
import { noNormalCase } from "./no-normal-case.js";
import { noOverview } from "./no-overview.js";
import { noPriority } from "./no-priority.js";
import { undefinedPersona } from "./undefined-persona.js";

export const COMPLETENESS: readonly ReviewRule[] = [
  noCriteria,
  noFailureCase,
  noPriority,
  noNormalCase,
  undefinedPersona,
  noOverview,
  noNonGoals,
  noMetrics,
  noEpic,
];
