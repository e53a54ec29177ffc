const list = (words: string) => words.trim().split(/\s+/);

/** Enough for two forms of a word to meet. The result is never shown. */
export function stem(word: string): string {
  if (!/^[a-z]{3,}$/.test(word)) return word.replace(/(?<=...)ー$/, "");
  const bare = word
    .replace(/(?<=..)i(?:es|ed)$/, "y")
    .replace(/(?<=.[^su])s$/, "")
    .replace(/(?<=....)(?:ally|ly)$|(?<=...)(?:ing|ed)$/, "");
  return bare.replace(/(?<=...)e$/, "").replace(/(?<=..)([b-df-hj-np-tv-z])\1$/, "$1");
}

const stems = (words: string): ReadonlySet<string> => new Set(list(words).map(stem));

/** Each word of a group, to the first of that group. */
function byFirst(groups: string): ReadonlyMap<string, string> {
  const all = groups.split(",").map((group) => list(group).map(stem));
  return new Map(all.flatMap((group) => group.map((word) => [word, group[0] ?? word] as const)));
}

export const MODALS = new Set(list("shall must should will"));
export const CONDITIONS = new Set(list("given when whenever if while where unless"));
export const DENIALS = new Set(list("not no never cannot none neither without unable nobody nothing pas jamais"));

/** Grammar, which two wordings of one thing need not share. */
export const GRAMMAR = new Set([
  ...MODALS,
  ...CONDITIONS,
  ...list(`a an the this that these those it its is are am was were be been being has have had do does did of in on at to
  for by with as and but nor so then can could may might would i we my our me us they their them he she his her you your
  there which who also into onto s able always longer want wants need needs like wish ne n`),
]);

/** Words that frame a requirement: "the system allows users to export" and "users can export" say the same. */
export const FRAME = stems(
  `system user allow provide ability capability capable possible ensure システム ユーザー 可能 機能 提供 必要`,
);

export const SYNONYMS =
  byFirst(`allow permit let accept 許可 許容, show display shown visible 表示, delete remove erase,
  edit modify change update amend, view see seen, store save persist, choose select pick chosen, send sent transmit,
  keep kept retain preserve, get obtain retrieve, start begin, all every each 全, multiple several, photo picture image,
  buy purchase, need require mandatory, login signin logon, logout signout, notify alert, system application app, 編集 変更 修正 更新,
  after once, cart basket, 送信 送付 送, 検索 探, 削除 消去, 閲覧 参照, ユーザー 利用者, システム 本システム`);

/** A word that denies another, and that other. */
export const OPPOSITES: ReadonlyMap<string, string> = new Map(
  `allow forbid forbidden prohibit prevent disallow deny reject refuse block 禁止 拒否, enable disable, include exclude omit,
  show hide hidden invisible, need optional, valid invalid, available unavailable, active inactive, encrypt unencrypted,
  succeed fail, true false, present absent, 有効 無効, 必須 任意, 必要 不要, 可能 不可 不可能, 成功 失敗`
    .split(",")
    .map((group) => list(group).map(stem))
    .flatMap(([word = "", ...others]) => others.map((other) => [other, word] as const)),
);

const CONTRARIES = `increase decrease, increase reduce, raise lower, maximum minimum, maximize minimize, higher lower,
  highest lowest, newest oldest, before after, internal external, online offline, local remote,
  public private, keep delete, keep discard, keep overwrite, store discard, grant revoke, merge split, consider ignore`
  .split(",")
  .map((pair) => list(pair).map(stem));

/** Whether the two terms are the ends of one scale, though neither is the other's plain denial. */
export function areContrary(a: string, b: string): boolean {
  return a !== b && CONTRARIES.some((pair) => pair.includes(a) && pair.includes(b));
}

/** Words of how many, which and how. Put one for another and the same thing is asked on other terms. */
export const QUALIFIERS = stems(`all any some few many most multiple single only specific certain both either first last
  same different identical unique current past exact approximate automatic automatically manual manually concurrently
  simultaneously sequentially independently static dynamic immediately later permanently temporarily synchronously
  asynchronously ascending descending < > <= >= = 自動 手動 一部 昇順 降順`);

/** One of these more or less makes another act of it: sign in and sign out, copy to and copy from. */
export const DIRECTIONS = stems("from out off up down back before after again other own non un re 前 後 再");

/** Things done to a thing. Two requirements that differ in one of these stand side by side. */
export const ACTIONS = stems(`create add edit delete view show list read write search find filter sort import export
  upload download print send receive open close start stop pause resume cancel approve reject enable disable lock unlock
  assign store load copy move rename archive restore share publish submit review manage define specify choose enter
  record track generate validate verify check configure set reset register install uninstall subscribe unsubscribe
  encrypt decrypt hide block allow`);

/** A number after one of these names a thing and measures nothing. */
export const SERIALS =
  stems(`step phase stage round story epic requirement criterion scenario item section chapter figure table
  appendix line sprint wave tier level layer option case unit task issue feature part rule fr nfr sc us ac req ステップ フェーズ
  ストーリー 要件 手順 第 レベル`);
