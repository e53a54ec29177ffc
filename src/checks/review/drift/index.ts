import type { ReviewRule } from "../rule.js";
import { limitDrift } from "./limit-drift.js";
import { unknownEndpoint } from "./unknown-endpoint.js";
import { unknownEntity } from "./unknown-entity.js";
import { unknownPage } from "./unknown-page.js";

export const DRIFT: readonly ReviewRule[] = [unknownEndpoint, unknownPage, unknownEntity, limitDrift];
