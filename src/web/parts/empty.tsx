import type { ComponentChildren } from "preact";
import { Prose } from "./prose.js";

export function Empty({ title, advice, children }: { title: string; advice: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <p class="empty-title">{title}</p>
      <p>
        <Prose text={advice} />
      </p>
      {children}
    </div>
  );
}
