import { figure } from "../lib/format.js";

interface Tab {
  readonly href: string;
  readonly text: string;
  readonly isCurrent: boolean;
  readonly count?: number;
}

/** Links, so that each has an address. */
export function Tabs({ label, tabs }: { label: string; tabs: readonly Tab[] }) {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map(({ href, text, isCurrent, count }, i) => (
        <a key={i} href={href} aria-current={isCurrent ? "true" : undefined}>
          {text} {count !== undefined && <span class="tally">{figure(count)}</span>}
        </a>
      ))}
    </nav>
  );
}
