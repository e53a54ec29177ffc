import type { ReviewRule } from "../rule.js";
import { earsForm } from "./ears-form.js";
import { fewBoundaries } from "./few-boundaries.js";
import { incompleteScenario } from "./incomplete-scenario.js";
import { noSampleData } from "./no-sample-data.js";
import { randomResult } from "./random-result.js";
import { subjectiveResult } from "./subjective-result.js";
import { unobservableResult } from "./unobservable-result.js";
import { untestedLimit } from "./untested-limit.js";
import { weakGiven } from "./weak-given.js";

export const TESTABILITY: readonly ReviewRule[] = [
  incompleteScenario,
  earsForm,
  subjectiveResult,
  unobservableResult,
  randomResult,
  weakGiven,
  noSampleData,
  untestedLimit,
  fewBoundaries,
];
