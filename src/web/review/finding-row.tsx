import { say } from "../lib/prefs.js";
import { amend, hrefOf, route } from "../lib/route.js";
import { Badge } from "../parts/badge.js";
import { Quotes } from "../parts/quotes.js";
import { WaiveForm } from "./waive-form.js";
import { type ShownFinding, valueName } from "./words.js";

const MAX_QUOTES = 10;

export function FindingRow({ finding, run }: { finding: ShownFinding; run: string }) {
  const { id, fingerprint, severity, description, rule, origin, reviewers, evidence, fix, note, reason } = finding;
  const isOpen = route.value.query.open === fingerprint;
  const place = evidence[0] ? `${evidence[0].path}:${evidence[0].line}` : finding.location;
  const marks = [
    !finding.verified && say("Unverified", "未検証"),
    finding.stale && say("Stale", "要再確認"),
    finding.advisory && say("Advisory", "参考"),
    finding.suppressed && valueName("accepted"),
  ];
  return (
    <article class="finding">
      <h3>
        <button type="button" aria-expanded={isOpen} onClick={() => amend({ open: isOpen ? undefined : fingerprint })}>
          <span class={`severity ${severity}`}>{id}</span>
          <span class="gist">
            {description}
            <span class="meta">
              {finding.change === "new" && <Badge tone="live">{valueName("new")}</Badge>}
              {marks.map((mark) => mark && <Badge key={mark}>{mark}</Badge>)}
              <span>{reviewers.join(", ")}</span>
              <span>{`${valueName(origin)}: ${rule}`}</span>
              <span class="mono">{place}</span>
            </span>
          </span>
        </button>
      </h3>
      {isOpen && (
        <div class="finding-body stack">
          <Quotes evidence={evidence.slice(0, MAX_QUOTES)} />
          <dl class="facts">
            {[
              [say("Fix", "修正案"), fix],
              [say("Note", "補足"), note],
              [say("Waived because", "免除の理由"), reason],
            ].map(([name, text]) => text && [<dt key="name">{name}</dt>, <dd key="text">{text}</dd>])}
          </dl>
          <div class="row">
            <WaiveForm finding={finding} />
            <a class="end" href={hrefOf("why", id, { in: run })}>
              {say("Why this finding?", "この指摘の経緯")}
            </a>
          </div>
        </div>
      )}
    </article>
  );
}
