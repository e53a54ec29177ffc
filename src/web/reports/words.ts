import { wordsFor } from "../lib/format.js";

/** Of a folder, or of a report without its ".md". */
export const titleOf = wordsFor({
  "": ["Unified", "統合レポート"],
  "06_reviewer/": ["Reviewers", "レビュアー別"],
  "01_explorer/": ["Explorers", "エクスプローラー別"],
  "tasks/": ["Tasks", "タスク"],
  "02_context_unified": ["Map of the code", "コードの全体像"],
  "07_review_unified": ["Review", "レビュー"],
  "08_diffs": ["Proposed changes", "変更の提案"],
});
