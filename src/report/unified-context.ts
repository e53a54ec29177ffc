import { aspectOfAgent } from "../reduce/envelope.js";
import type { Context } from "../reduce/settle.js";
import { ASPECT_KINDS, aspectOfKind, type Fact } from "../reduce/shapes.js";
import type { Scope } from "../repo/scope.js";
import { groupBy } from "../text/collections.js";
import { andMore, count, type Say } from "../text/locale.js";
import { byText, clip, listSome } from "../text/strings.js";
import { appendix, conflictTable, header, notDone, questionList, type ReportContext, sourcesOf } from "./context.js";
import { entityDiagram } from "./entity-diagram.js";
import { factTable } from "./facts.js";
import { blocks, bullets, table, text } from "./markdown.js";
import { routeGroups } from "./route-groups.js";

interface Section {
  readonly label: string;
  readonly title: string;
  /** Headings, and the kinds of fact under each. Other kinds follow under their own names. */
  readonly parts: Readonly<Record<string, readonly string[]>>;
}

const SAFEGUARDS = (ASPECT_KINDS.nfr ?? []).filter((kind) => kind !== "not_found");

/** The sections of the specification, by aspect. A role of a project's own adds one. */
const SECTIONS = new Map<string, Section>([
  [
    "tech",
    {
      label: "Tech Stack",
      title: "Tech Stack",
      parts: {
        "Languages & Frameworks": ["language", "framework", "runtime", "package_manager"],
        Workspaces: ["workspace"],
        Scripts: ["script"],
        Dependencies: ["dependency"],
      },
    },
  ],
  [
    "domain",
    {
      label: "Domain Model",
      title: "Domain Model",
      parts: { Entities: ["entity"], Relations: ["relation"], States: ["state"], "Business Rules": ["rule"] },
    },
  ],
  [
    "ui",
    {
      label: "UI",
      title: "UI Architecture",
      parts: { Pages: ["page"], "Libraries & Components": ["ui", "component"] },
    },
  ],
  [
    "integration",
    {
      label: "Integration",
      title: "External Integrations",
      parts: {
        Endpoints: ["endpoint"],
        "GraphQL Operations": ["operation"],
        "API Documents": ["contract"],
        Services: ["service", "queue"],
        Configuration: ["config"],
      },
    },
  ],
  [
    "nfr",
    {
      label: "NFR",
      title: "Non-Functional Requirements",
      parts: { Safeguards: SAFEGUARDS, "Looked For and Not Found": ["not_found"] },
    },
  ],
]);

/** The explorers' own pages hold the rest. */
const MAX_ROWS = 25;
const MAX_ROUTES = 60;
const MAX_QUESTIONS = 20;

/** `02_context_unified.md`. */
export function contextReport(context: Context, scope: Scope | undefined, report: ReportContext): string {
  const { say } = report;
  const byAspect = groupBy(
    context.facts.filter((fact) => fact.verified && fact.kind !== "uncovered"),
    (fact) => fact.aspect,
  );
  const aspects = [...new Set([...SECTIONS.keys(), ...byAspect.keys()])].map((aspect) => ({
    section: SECTIONS.get(aspect) ?? { label: aspect, title: aspect, parts: {} },
    facts: byAspect.get(aspect) ?? [],
    envelopes: context.envelopes.filter((envelope) => aspectOfAgent(envelope.agent_id) === aspect),
  }));
  const unverified = context.facts.filter((fact) => !fact.verified);
  // Outside envelopes have no pages of their own to hold the rest.
  const isShort = report.pages.size > 0;
  const questions = context.open_questions.slice(0, isShort ? MAX_QUESTIONS : undefined);
  return blocks(
    "# Unified Context Analysis",
    header(report, sourcesOf(context), scopeLine(scope, say)),
    "## Summary",
    table(
      ["Aspect", "Status", "Key Findings"],
      aspects.map(({ section, facts, envelopes }) => {
        const isBlocked = envelopes.some((envelope) => envelope.status === "blocked");
        const empty = envelopes.length > 0 ? say("nothing found", "該当なし") : say("not run", "未実行");
        return [
          text(section.label),
          isBlocked ? "✗ blocked" : facts.length > 0 ? "✓" : "–",
          text(highlights(facts, say) || empty),
        ];
      }),
    ),
    bullets([...notDone(context, report), ...uncovered(context.facts, say)]),
    aspects.map(({ section, facts }) => [`## ${text(section.title)}`, sectionBody(section, facts, isShort, say)]),
    unverified.length > 0 && [
      "## Unverified Claims",
      say(
        "A model claimed these, but its evidence failed the check.",
        "モデルの主張のうち、根拠を確認できなかったものです。",
      ),
      factTable(unverified, say, { withKind: true, withQuotes: true }),
    ],
    "## Conflicts Resolved",
    conflictTable(context.conflicts, say),
    "## Open Questions (Unified)",
    questionList(questions, say),
    elsewhere(context.open_questions.length - questions.length, say),
    "## Appendix: Raw Outputs",
    appendix(context, report),
  );
}

function scopeLine(scope: Scope | undefined, say: Say): string {
  if (!scope) return say("the given envelopes", "入力されたエンベロープ");
  const { mode, total_files: files, total_loc: lines } = scope;
  return say(
    `${count(files, "source file")}, ${count(lines, "line")} (${mode})`,
    `ソース ${files} ファイル、${lines} 行（${mode}）`,
  );
}

function sectionBody({ parts }: Section, facts: readonly Fact[], isShort: boolean, say: Say): string[] {
  if (facts.length === 0) return [say("Nothing was found.", "該当するものは見つかりませんでした。")];
  const byKind = groupBy(facts, (fact) => fact.kind);
  const placed = Object.values(parts).flat();
  const others = [...byKind.keys()].filter((kind) => !placed.includes(kind));
  const headed = [
    ...Object.entries(parts),
    ...others.map((kind) => [kind.replaceAll("_", " ").replace(/^./, (it) => it.toUpperCase()), [kind]] as const),
  ];
  return headed.flatMap(([heading, kinds]) => {
    const rows = kinds.flatMap((kind) => inReadingOrder(byKind.get(kind) ?? []));
    const [kind] = kinds;
    if (rows.length === 0) return [];
    const isRoutes = kind === "endpoint" || kind === "page";
    if (isShort && isRoutes && rows.length > MAX_ROUTES)
      return [
        `### ${heading}`,
        ...routeGroups(rows, say),
        say(
          `All ${rows.length} are on the explorer's own page.`,
          `全 ${rows.length} 件は Explorer のページにあります。`,
        ),
      ];
    const shown =
      isShort && !isRoutes
        ? firstOfEach(rows).map((it) => ({ ...it, value: clip(it.value, 160), evidence: it.evidence.slice(0, 1) }))
        : rows;
    return [
      `### ${text(heading)}`,
      ...(kind === "entity" ? entityDiagram(facts, say) : []),
      factTable(shown, say, { withKind: kinds.length > 1, withQuotes: false }),
      elsewhere(rows.length - shown.length, say),
    ];
  });
}

/** As many as a table holds, shared among their kinds. A model's facts get a share of their own. */
function firstOfEach(rows: readonly Fact[]): Fact[] {
  const ranked = [...groupBy(rows, ({ kind, origin }) => `${kind} ${origin}`).values()].flatMap((same) => [
    ...same.entries(),
  ]);
  const kept = new Set(
    ranked
      .sort(([a], [b]) => a - b)
      .slice(0, MAX_ROWS)
      .map(([, fact]) => fact),
  );
  return rows.filter((fact) => kept.has(fact));
}

function elsewhere(more: number, say: Say): string {
  return more > 0
    ? say(`${more} more are on the explorer's own page.`, `残り ${more} 件は各 Explorer のページにあります。`)
    : "";
}

function uncovered(facts: readonly Fact[], say: Say): string[] {
  const names = text(facts.flatMap(({ kind, key }) => (kind === "uncovered" ? key : [])).join(", "));
  if (names === "") return [];
  return [
    say(
      `No rule reads the routes, pages or entities of: ${names}. What they define is missing from this map unless a model added it.`,
      `次のルート、ページ、エンティティを読むルールはありません: ${names}。モデルが補ったものを除き、この一覧には含まれません。`,
    ),
  ];
}

const TOOLING = /^@types\/|lint|prettier|storybook|test|jest|husky|babel|webpack|postcss|plugin|config|typescript/;
const WEIGHTS = new Map<string | undefined, (fact: Fact) => number>([
  ["language", ({ value }) => Number.parseInt(value, 10) || 0],
  ["script", ({ key }) => Number(/^(?:\w+ )?(?:build|test|dev|start|run|lint)(?: |$)/.test(key))],
  ["dependency", ({ key }) => Number(!TOOLING.test(key))],
]);

/** Endpoints by path rather than by method. Of the other kinds, what a newcomer wants most comes first. */
function inReadingOrder(facts: readonly Fact[]): readonly Fact[] {
  const path = ({ key }: Fact) => key.replace(/^\S+ /, "");
  if (facts[0]?.kind === "endpoint") return facts.toSorted((a, b) => byText(path(a), path(b)));
  const weight = WEIGHTS.get(facts[0]?.kind) ?? (({ confidence }: Fact) => Number(confidence !== "low"));
  return facts.toSorted((a, b) => weight(b) - weight(a));
}

/** The few words that sum up some facts. */
function highlights(facts: readonly Fact[], say: Say): string {
  const byKind = groupBy(facts, (fact) => fact.kind);
  const keys = (kind: string) =>
    inReadingOrder(byKind.get(kind) ?? [])
      .filter(({ confidence }) => confidence !== "low")
      .map(nameOf);
  const more = andMore(say);
  const named = ["language", "framework", "ui", "service", ...SAFEGUARDS].flatMap((kind) => keys(kind).slice(0, 4));
  const absent =
    keys("not_found").length > 0 && `${say("not found", "見つからない対策")}: ${keys("not_found").join(", ")}`;
  return (
    [tally(facts, say), listSome([...new Set(named)], 8, more), absent].filter(Boolean).join("; ") ||
    listSome(
      facts.map((fact) => clip(fact.key, 40)),
      5,
      more,
    )
  );
}

/** A key such as `authentication.method` is only a question; its value is the finding. */
function nameOf({ kind, key, value, origin }: Fact): string {
  const isSetting = origin === "model" && aspectOfKind(kind) !== "tech" && /^\w+(?:\.\w+)+$/.test(key);
  return isSetting && value ? `${clip(key, 40)}: ${clip(value, 30)}` : clip(key, 40);
}

/** "5 entities, 11 endpoints". */
export function tally(facts: readonly Fact[], say: Say): string {
  const kinds = [
    ["entity", "entity", "entities", "エンティティ"],
    ["rule", "business rule", "business rules", "ビジネスルール"],
    ["endpoint", "endpoint", "endpoints", "エンドポイント"],
    ["page", "page", "pages", "ページ"],
    ["dependency", "dependency", "dependencies", "依存パッケージ"],
  ] as const;
  return kinds
    .flatMap(([kind, one, many, ja]) => {
      const n = facts.filter((fact) => fact.verified && fact.kind === kind).length;
      return n > 0 ? say(count(n, one, many), `${ja} ${n} 件`) : [];
    })
    .join(say(", ", "、"));
}
