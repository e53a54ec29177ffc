/** What people are told about text that was not read. */
import { cite } from "../repo/cite.js";
import type { Say } from "../text/locale.js";
import { clip, listSome, oneLine } from "../text/strings.js";
import type { Document, Unread } from "./document.js";
import { ENDINGS } from "./read.js";

const MAX_PER_FILE = 3;
const MAX_NAMES = 10;

export function unreadWarnings({ path, file, unread = [] }: Document, say: Say): string[] {
  const warnings = unread.slice(0, MAX_PER_FILE).map(({ line, kind }) => {
    const words = clip(oneLine(cite(file, line).quote), 60);
    return `${path}:${line}: ${cause(kind, words, say)}`;
  });
  const next = unread[MAX_PER_FILE];
  if (!next) return warnings;
  const more = unread.length - MAX_PER_FILE;
  const rest = say(
    `from here on, more text that looks like requirements was not read (${more} in all).`,
    `この行以降にも、要件のようで読み取れなかった箇所が ${more} 件あります。`,
  );
  return [...warnings, `${path}:${next.line}: ${rest}`];
}

function cause(kind: Unread["kind"], words: string, say: Say): string {
  switch (kind) {
    case "story":
      return say(
        `"${words}" looks like a story, but was not read as one. Write it as "As a …, I want …", under a heading of its own.`,
        `「${words}」はストーリーのようですが、読み取れませんでした。専用の見出しの下に「…として、…したい」の形で書いてください。`,
      );
    case "criterion":
      return say(
        `"${words}" looks like a criterion, but was not read as one. Put it under a story's "Acceptance Criteria", or in Gherkin under "Scenario:".`,
        `「${words}」は受け入れ基準のようですが、読み取れませんでした。ストーリーの「受け入れ基準」の下（Gherkin では「シナリオ:」の下）に書いてください。`,
      );
    case "statement":
      return say(
        `"${words}" looks like a requirement, but was not read as one. Give it an id such as FR-001, or write it as a story.`,
        `「${words}」は要件のようですが、読み取れませんでした。FR-001 のような ID を付けるか、ストーリーとして書いてください。`,
      );
    case "unclosed":
      return say(
        "a code fence or comment opens here and is never closed, so what follows was not read. Close it.",
        "コードブロックかコメントが閉じられていないため、以降を読み取れませんでした。閉じてください。",
      );
  }
}

export function nothingRead({ path, format, file }: Document, say: Say): string {
  if (format === "unknown" && file.text.trim() !== "") {
    return say(
      `${path} is in a format that is not read (${ENDINGS.join(", ")} are). Leave it out with "requirements" in config.json.`,
      `${path} は未対応の形式です（対応形式は ${ENDINGS.join("、")}）。config.json の "requirements" で除外できます。`,
    );
  }
  return say(
    `${path} holds no story or requirement that could be read. Write one, or leave the file out with "requirements" in config.json.`,
    `${path} からストーリーも要件も読み取れませんでした。追記するか、config.json の "requirements" で除外してください。`,
  );
}

export function takenAsContext(paths: readonly string[], say: Say): string {
  return say(
    `Not reviewed, as no story or requirement is stated there: ${listSome(paths, MAX_NAMES)}.`,
    `ストーリーも要件も書かれていないため、レビューしていません: ${listSome(paths, MAX_NAMES, (n) => ` ほか ${n} 件`)}。`,
  );
}

export function takenAsReports(reports: readonly Document[], say: Say): string {
  const paths = reports.map(({ path }) => path);
  return say(
    `Not reviewed, as they report on work done: ${listSome(paths, MAX_NAMES)}. To review one, name it.`,
    `作業の報告とみなし、レビューしていません: ${listSome(paths, MAX_NAMES, (n) => ` ほか ${n} 件`)}。レビューするには、ファイルを指定してください。`,
  );
}
