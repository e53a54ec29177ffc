import type { ComponentChildren, Ref } from "preact";

interface Props {
  readonly label: string;
  readonly kind?: string;
  readonly inner?: Ref<HTMLDivElement>;
  readonly children: ComponentChildren;
}

export function Scroller({ label, kind = "", inner, children }: Props) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take the focus, or a keyboard cannot scroll it.
    // biome-ignore lint/a11y/useSemanticElements: it holds no form controls.
    <div class={`scroller ${kind}`} role="group" aria-label={label} tabIndex={0} ref={inner}>
      {children}
    </div>
  );
}
