import type { ReviewRule } from "../rule.js";
import { contradiction } from "./contradiction.js";
import { danglingReference } from "./dangling-reference.js";
import { duplicate } from "./duplicate.js";
import { idFormat } from "./id-format.js";
import { idGap } from "./id-gap.js";
import { nearDuplicate } from "./near-duplicate.js";
import { repeatedId } from "./repeated-id.js";
import { termVariant } from "./term-variant.js";

export const CONSISTENCY: readonly ReviewRule[] = [
  repeatedId,
  danglingReference,
  duplicate,
  nearDuplicate,
  contradiction,
  termVariant,
  idGap,
  idFormat,
];
