import { figure } from "../lib/format.js";
import { say } from "../lib/prefs.js";

interface Props {
  readonly page: { readonly offset: number; readonly limit: number; readonly total: number };
  readonly label: string;
  onTurn(offset: number): void;
}

export function Pager({ page: { offset, limit, total }, label, onTurn }: Props) {
  if (total <= limit) return null;
  const last = Math.min(total, offset + limit);
  const range = limit === 1 ? figure(last) : `${figure(offset + 1)}–${figure(last)}`;
  // Not `disabled`, which would drop the keyboard's focus on the last page.
  const turn = (to: number, text: string) => {
    const isPastEnd = to <= -limit || to >= total;
    const onClick = (event: MouseEvent) => {
      if (isPastEnd) return;
      onTurn(Math.max(0, to));
      const list = (event.currentTarget as Element).closest("nav")?.parentElement;
      if (list && list.getBoundingClientRect().top < 0) list.scrollIntoView();
    };
    return (
      <button type="button" aria-disabled={isPastEnd} onClick={onClick}>
        {text}
      </button>
    );
  };
  return (
    <nav class="pager" aria-label={label}>
      <span aria-live="polite">{say(`${range} of ${figure(total)}`, `${range} / ${figure(total)}`)}</span>
      {turn(offset - limit, say("Previous", "前へ"))}
      {turn(offset + limit, say("Next", "次へ"))}
    </nav>
  );
}
