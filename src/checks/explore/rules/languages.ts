import { languageOf } from "../../../repo/languages.js";
import { groupBy } from "../../../text/collections.js";
import { count } from "../../../text/locale.js";
import { type Found, fact } from "../facts.js";
import { CODE_LINE, citeFirst } from "../lines.js";
import type { Survey } from "../survey.js";

/** Each language with its count of files. The nearest to the top that is no tool's settings stands as evidence. */
export function find({ paths, repo, say }: Survey): Found {
  const rank = (path: string) => (/(?:^|\/)\.|config|\.d\.ts$/.test(path) ? 100 : 0) + path.split("/").length;
  return {
    facts: [...groupBy(paths.filter(languageOf), (path) => languageOf(path) ?? "")].flatMap(([language, files]) => {
      const witness = files.toSorted((a, b) => rank(a) - rank(b)).find((path) => repo.read(path)?.text.trim());
      const file = repo.read(witness ?? "");
      const evidence = file && citeFirst(file, CODE_LINE);
      const value = say(count(files.length, "file"), `${files.length} ファイル`);
      return evidence ? fact("language", language, value, evidence) : [];
    }),
  };
}
