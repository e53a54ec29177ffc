/** What a verb does to a thing. Two verbs of one kind are one feature, said twice. */
const KINDS = {
  create: "create add post upload submit register define write schedule 作成 登録 追加 投稿 アップロード",
  change: "edit update modify change revise amend 編集 更新 変更 修正",
  rename: "rename",
  remove: "delete remove cancel withdraw 削除 キャンセル",
  view: "view see read browse list display show access check review watch 閲覧 表示 確認 参照",
  find: "search find discover locate 検索",
  filter: "filter",
  sort: "sort rank reorder rearrange",
  copy: "copy duplicate clone 複製",
  archive: "archive",
  restore: "restore",
  approve: "approve reject 承認 却下",
  assign: "assign",
  share: "share 共有",
  publish: "publish 公開",
  print: "print 印刷",
  import: "import インポート",
  export: "export download エクスポート ダウンロード",
} as const;
export type Kind = keyof typeof KINDS;

const BY_VERB = new Map(
  (Object.keys(KINDS) as Kind[]).flatMap((kind) => KINDS[kind].split(" ").map((verb) => [verb, kind] as const)),
);

export function kindOf(verb: string): Kind | undefined {
  return BY_VERB.get(verb.toLowerCase());
}
