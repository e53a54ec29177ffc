import { say } from "../lib/prefs.js";
import { go, hrefOf } from "../lib/route.js";
import type { Member } from "./words.js";
import type { Zoom } from "./zoom.js";

/** A chart of more than this is quicker to search than to scan. */
const MANY = 30;

interface Props {
  readonly animas: readonly Member[];
  readonly chosen: string | undefined;
  readonly isPackaged: boolean;
  readonly zoom: Zoom;
}

export function ChartTools({ animas, chosen, isPackaged, zoom }: Props) {
  return (
    <div class="chart-tools">
      <p class="quiet">
        {say("Drag a card onto its new supervisor.", "カードを新しい上司の上にドラッグすると異動できます。")}{" "}
        {isPackaged && say("That copies this packaged chart to your config.", "同梱の組織図が設定に書き出されます。")}
      </p>
      {animas.length > MANY && (
        <select
          aria-label={say("Find an anima", "Anima を探す")}
          value={chosen ?? ""}
          onChange={(event) => go(hrefOf("team", event.currentTarget.value || undefined))}
        >
          <option value="">{say("Find an anima", "Anima を探す")}</option>
          {animas
            .map(({ name }) => name)
            .sort()
            .map((name) => (
              <option key={name}>{name}</option>
            ))}
        </select>
      )}
      <button type="button" aria-label={say("Zoom out", "縮小")} onClick={zoom.out}>
        −
      </button>
      <button type="button" aria-label={say("Zoom in", "拡大")} onClick={zoom.in}>
        +
      </button>
      <button type="button" onClick={zoom.fit}>
        {say("Fit", "全体")}
      </button>
    </div>
  );
}
