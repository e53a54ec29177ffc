import { act } from "../lib/ask.js";
import { say } from "../lib/prefs.js";
import { tell } from "../lib/toasts.js";

export async function move(name: string, supervisor: string | null): Promise<void> {
  const moved = await act("moveAnima", { name, supervisor });
  if (!moved || moved.was === moved.supervisor) return;
  const { file, copied, was } = moved;
  const unplayed = moved.unplayed.join(", ");
  const sentences = [
    supervisor === null
      ? say(`${name} is now at the top.`, `${name} をトップレベルに移しました。`)
      : say(`${name} now reports to ${supervisor}.`, `${name} の上司を ${supervisor} に変更しました。`),
    copied
      ? say(
          `The packaged chart was copied into \`${file}\`, with this change.`,
          `同梱の組織図を \`${file}\` に書き出し、この変更を加えました。`,
        )
      : say(`Saved in \`${file}\`.`, `\`${file}\` に保存しました。`),
    unplayed && say(`Nobody plays ${unplayed} now.`, `${unplayed} の担当がいなくなりました。`),
  ];
  tell({ text: sentences.join(" ").trim(), undo: () => move(name, was) });
}
