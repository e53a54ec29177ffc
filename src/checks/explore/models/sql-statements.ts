/** A word, a quoted name, a string or a sign of SQL. A bracket holds what is inside it. */
export interface Token {
  /** Without its quotes. */
  readonly text: string;
  /** In capitals if it is a bare word or a sign, so that it can be a keyword; `'` for a string and "" for a quoted name. */
  readonly word: string;
  readonly offset: number;
  readonly inner?: Token[];
}

const TOKEN =
  /--.*|^#.*|\/\*|\$\w{0,40}\$|['"`]|\[[\p{L}_][^\]\n]{0,200}\]|\d+\.\d+|[\p{L}\p{N}_][\p{L}\p{N}_$]*|[<>]=|\S/gmu;

/** Splits a script into statements. Comments and the bodies of functions are left out. */
export function statementsIn(text: string): Token[][] {
  const statements: Token[][] = [[]];
  let open: Token[][] = [];
  const pattern = new RegExp(TOKEN);
  // Only MySQL reads a backslash as an escape, and its scripts show themselves by their backticks or engines.
  const hasEscapes = /`|\bENGINE\s?=/i.test(text);
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [{ 0: sign, index: offset }, into] = [match, open.at(-1) ?? statements.at(-1)];
    const word = sign.toUpperCase();
    if (/^(?:--|#)/.test(sign)) continue;
    if (sign === "/*" || /^\$.*\$$/.test(sign)) {
      // A `DO` block runs at once, and migrations put guarded statements in one.
      if (sign === "/*" || into?.at(-1)?.word === "AS")
        pattern.lastIndex = endOf(text, sign === "/*" ? "*/" : sign, pattern.lastIndex, false);
    } else if (/^['"`]$/.test(sign)) {
      pattern.lastIndex = endOf(text, sign, offset + 1, hasEscapes && sign === "'");
      into?.push({ text: text.slice(offset + 1, pattern.lastIndex - 1), word: sign === "'" ? sign : "", offset });
    } else if (sign === ";") {
      statements.push([]);
      open = [];
    } else if (sign === ")") open.pop();
    else if (sign === "(") {
      const inner: Token[] = [];
      into?.push({ text: sign, word, offset, inner });
      open.push(inner);
    } else if (/^\[./.test(sign)) into?.push({ text: sign.slice(1, -1), word: "", offset });
    // Some dialects need no semicolon between statements.
    else if (word === "TABLE" && open.length === 0 && /^(?:CREATE|ALTER|DROP)$/.test(into?.at(-1)?.word ?? "")) {
      statements.push([...(into?.splice(-1) ?? []), { text: sign, word, offset }]);
    } else into?.push({ text: sign, word, offset });
  }
  return statements;
}

function endOf(text: string, close: string, from: number, hasEscapes: boolean): number {
  return Math.min(closingOf(text, close, from, hasEscapes) + close.length, text.length);
}

/** Where `close` next stands unescaped, or else the end of the text. */
export function closingOf(text: string, close: string, from: number, hasEscapes: boolean): number {
  for (let at = text.indexOf(close, from); at >= 0; at = text.indexOf(close, at + 1)) {
    let slashes = 0;
    while (hasEscapes && text[at - slashes - 1] === "\\") slashes++;
    if (slashes % 2 === 0) return at;
  }
  return text.length;
}

export function splitAt(tokens: readonly Token[], word: string): Token[][] {
  const parts: Token[][] = [[]];
  for (const token of tokens) token.word === word ? parts.push([]) : parts.at(-1)?.push(token);
  return parts;
}

/** Takes these keywords off the front, if they stand there. */
export function take(tokens: Token[], phrase: string): boolean {
  const words = phrase.split(" ");
  return words.every((word, index) => tokens[index]?.word === word) && tokens.splice(0, words.length).length > 0;
}

/** Takes a name off the front, and gives it without its schema. */
export function takeName(tokens: Token[]): Token | undefined {
  while (tokens[1]?.word === ".") tokens.splice(0, 2);
  return tokens.shift();
}

/** The tokens after these keywords, wherever they stand. */
export function after(tokens: readonly Token[], phrase: string): Token[] | undefined {
  const words = phrase.split(" ");
  const start = tokens.findIndex((_token, at) => words.every((word, index) => tokens[at + index]?.word === word));
  return start < 0 ? undefined : tokens.slice(start + words.length);
}
