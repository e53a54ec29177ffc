import type { ReviewRule } from "../rule.js";
import { nfrAreaMissing } from "./nfr-area-missing.js";
import { noNfrs } from "./no-nfrs.js";

export const NFR: readonly ReviewRule[] = [noNfrs, nfrAreaMissing];
