import type { ReviewRule } from "../rule.js";
import { actWithoutLogin } from "./act-without-login.js";
import { allowsExploit } from "./allows-exploit.js";
import { inaccessible } from "./inaccessible.js";
import { nfrAreaMissing } from "./nfr-area-missing.js";
import { nfrNoFigure } from "./nfr-no-figure.js";
import { noNfrs } from "./no-nfrs.js";
import { plainTextData } from "./plain-text-data.js";

export const NFR: readonly ReviewRule[] = [
  noNfrs,
  nfrAreaMissing,
  nfrNoFigure,
  plainTextData,
  allowsExploit,
  actWithoutLogin,
  inaccessible,
];
