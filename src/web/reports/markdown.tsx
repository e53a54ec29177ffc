/** Markdown as elements, by way of its tokens. No string is ever parsed as HTML. */
import MarkdownIt from "markdown-it";
import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";
import { locale, say } from "../lib/prefs.js";
import { hrefOf } from "../lib/route.js";
import { Scroller } from "../parts/scroller.js";
import { Diagram } from "./diagram.js";

const parser = new MarkdownIt({ html: false, linkify: false });
type Token = ReturnType<typeof parser.parse>[number];

const PLAIN_TAGS = new Set("p ul ol li blockquote strong em s thead tbody tr th td".split(" "));

interface Props {
  readonly text: string;
  /** This report's name, and those of the others. */
  readonly name: string;
  readonly names: readonly string[];
}

export function Markdown(props: Props) {
  const { text, name, names } = props;
  const drawn = useMemo(() => elementsOf(parser.parse(text, {}), props), [text, name, names.join(), locale()]);
  return <article class="report">{drawn}</article>;
}

function elementsOf(tokens: readonly Token[], props: Props): ComponentChildren[] {
  const top: ComponentChildren[] = [];
  const open: { token: Token; children: ComponentChildren[] }[] = [];
  for (const token of tokens) {
    if (token.nesting === 1) {
      open.push({ token, children: [] });
      continue;
    }
    const closed = token.nesting === -1 ? open.pop() : undefined;
    (open.at(-1)?.children ?? top).push(closed ? around(closed.token, closed.children, props) : leafOf(token, props));
  }
  return top;
}

function around(token: Token, children: ComponentChildren[], props: Props): ComponentChildren {
  const { tag } = token;
  if (token.hidden) return children;
  // The page has its own first heading.
  if (/^h\d$/.test(tag)) return h(`h${Math.min(6, Number(tag[1]) + 1)}`, null, children);
  if (tag === "ol") return <ol start={Number(token.attrGet("start") ?? 1)}>{children}</ol>;
  if (tag === "table") {
    return (
      <Scroller label={say("Table", "表")}>
        <table>{children}</table>
      </Scroller>
    );
  }
  const report = tag === "a" && reportAt(String(token.attrGet("href")), props);
  if (report) return <a href={hrefOf("reports", report)}>{children}</a>;
  return PLAIN_TAGS.has(tag) ? h(tag, null, children) : children;
}

/** A link is kept only if it leads to another report. Of any other, the words stay. */
function reportAt(href: string, { name, names }: Props): string | undefined {
  const placeOf = (path: string, from = "") => new URL(path, `report://top/${from}`).href;
  try {
    const wanted = placeOf(href.replace(/#.*/s, ""), name);
    return names.find((it) => it !== name && placeOf(it) === wanted);
  } catch {
    return undefined;
  }
}

function leafOf(token: Token, props: Props): ComponentChildren {
  const { type, content } = token;
  if (type === "inline") return elementsOf(token.children ?? [], props);
  if (type === "code_inline") return <code>{content}</code>;
  if (type === "softbreak") return " ";
  if (type === "hardbreak") return <br />;
  if (type === "hr") return <hr />;
  if (type === "fence" && token.info.trim() === "mermaid") return <Diagram source={content} />;
  return type === "fence" || type === "code_block" ? <pre>{content}</pre> : content;
}
