import type { ComponentChildren } from "preact";

/** A view's title, what it comes to in a line, and its controls. */
export function Heading({ title, gist, children }: { title: string; gist?: string; children?: ComponentChildren }) {
  return (
    <div class="heading">
      <div>
        <h1 id="title" tabIndex={-1}>
          {title}
        </h1>
        <p class="quiet">{gist}</p>
      </div>
      {children}
    </div>
  );
}
