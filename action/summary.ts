import { blocks, bullets, code, text, uriOf } from "../src/report/markdown.js";
import { andMore, type Say } from "../src/text/locale.js";
import { listSome } from "../src/text/strings.js";
import type { Inputs } from "./inputs.js";
import type { Judgement } from "./judge.js";

/** GitHub drops a step's summary whole if it is any larger. */
const MAX_BYTES = 1024 * 1024;

/** What keeps the gate shut, whatever the review found. */
export function objectionsOf({ removed, broken, say }: Judgement, { allowsRemovals }: Inputs): string[] {
  const paths = some(removed, say);
  const removal = say(
    `No longer reviewed: ${paths}. Put it back, or if that is meant, run with "allow-removals" or "trust-pull-request".`,
    `レビューの対象から外れています: ${paths}。元に戻すか、意図した変更なら "allow-removals" または "trust-pull-request" を指定して実行してください。`,
  );
  const breakage = say(
    `The pull request's own settings would stop every later review. ${broken}`,
    `このプルリクエストの設定では、マージ後のレビューがすべて止まります。${broken}`,
  );
  return [...(removed.length > 0 && !allowsRemovals ? [removal] : []), ...(broken ? [breakage] : [])];
}

/** What a person who approves the pull request should know of how it was judged. */
export function notesOf({ setAside, removed, fewer, commits, prefix, say }: Judgement, inputs: Inputs): string[] {
  const settings = some(setAside.settings, say);
  const places = setAside.comments.map(({ path, line }) => `${prefix}${path}:${line}`);
  const [comments, documents] = [some(places, say), some(removed, say)];
  return [
    settings &&
      say(
        `The gate's own files were taken from the base branch, so these edits count only once merged: ${settings}.`,
        `ゲートの設定はベースブランチのものを使いました。次の変更はマージ後に有効になります: ${settings}。`,
      ),
    comments &&
      say(
        `New animaworks-ignore comments count only once merged: ${comments}.`,
        `新しい animaworks-ignore コメントはマージ後に有効になります: ${comments}。`,
      ),
    documents &&
      inputs.allowsRemovals &&
      say(`No longer reviewed: ${documents}.`, `レビューの対象から外れました: ${documents}。`),
    fewer > 0 &&
      say(`The number of stories and requirements falls by ${fewer}.`, `ストーリーと要件が ${fewer} 件減ります。`),
    commits.base &&
      inputs.isTrusted &&
      say(
        "The pull request is trusted, so it was judged by its own settings, baseline and comments.",
        "信頼されたプルリクエストのため、それ自身の設定・ベースライン・コメントで判定しました。",
      ),
  ].flatMap((note) => note || []);
}

function some(items: readonly string[], say: Say): string {
  return listSome(items, 20, andMore(say));
}

/** The report under the action's own verdict, with its links led to the commit that was judged. */
export function pageOf({ report, commits, prefix }: Judgement, verdict: string, notes: readonly string[]): string {
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository } = process.env;
  const folder = `${server}/${repository}/blob/${commits.head}/${uriOf(prefix)}`;
  const linked = report.replace(/(?<=`\]\()\/(?=[\w./%-]+#L\d+\))/g, () => folder);
  return `${headOf(verdict, notes)}\n${server && repository ? linked : report}`;
}

export function headOf(verdict: string, notes: readonly string[]): string {
  return blocks(`# AnimaWorks: ${verdict.toUpperCase()}`, bullets(notes.map(text)));
}

/** As many whole lines of a page as a job summary can hold. The verdict and the worst findings come first. */
export function fitted(page: string, say: Say): string {
  const bytes = Buffer.from(page);
  if (bytes.length <= MAX_BYTES) return page;
  const ending = say(
    `Cut here, as a job summary holds 1 MiB. The output ${code("report")} names the whole.`,
    `ジョブの概要は 1 MiB までのため、ここで切りました。全文は出力 ${code("report")} のファイルにあります。`,
  );
  const kept = bytes.toString("utf8", 0, bytes.lastIndexOf("\n", MAX_BYTES - 1024) + 1);
  return `${kept}\n**${ending}**\n`;
}
