/** The ways in which a file gets damaged, as fast-check arbitraries of its bytes. */
import fc from "fast-check";

const WORDS = [
  ...["", " ", "__proto__", "constructor", "toString", "\ud83d", "\0", "\u202e", "\n", "..", "*", "(", "-1", "1e999"],
  "x".repeat(5000),
];
const VALUES = [
  ...[null, true, 0, -1, 0.5, 1e308, 2 ** 53, [], [[]], [null], {}, [{}], { toString: 1, valueOf: 1 }, { length: 1e9 }],
  JSON.parse('{"__proto__": {"polluted": true}}'),
];
const MARKUP = [
  ...['"', "'", "\\", "{", "}", "[", "]", ",", ":", ";", "|", "\t", "\r", "#", "- ", "```", '"""', "<!--", "---\n"],
  ...["&a ", "*a", "<<: ", "? ", "!!binary ", "!!set ", "!!timestamp ", ".inf", "\\ud800", "9".repeat(400), "@"],
];

/** The path to each node of the data, the top included. */
function pathsIn(data, path = []) {
  const inner = typeof data === "object" && data !== null ? Object.keys(data) : [];
  return [path, ...inner.flatMap((key) => pathsIn(data[key], [...path, key]))];
}

/** A copy in which `change` has turned the `[key, value]` at the path into any number of others. */
function changed(data, [key, ...rest], change) {
  if (key === undefined) return change(["", data])[0]?.[1] ?? null;
  const entries = Object.entries(data).flatMap((entry) => {
    if (entry[0] !== key) return [entry];
    return rest.length > 0 ? [[key, changed(entry[1], rest, change)]] : change(entry);
  });
  return Array.isArray(data) ? entries.map(([, value]) => value) : Object.fromEntries(entries);
}

function ofData(data, print) {
  const change = fc.oneof(
    {
      weight: 4,
      arbitrary: fc.constantFrom(...VALUES, ...WORDS).map((value) => ([key]) => [[key, value]]),
    },
    fc.constantFrom(...WORDS).map((key) => ([, value]) => [[key, value]]),
    fc.constant(() => []),
  );
  const anywhere = fc.tuple(fc.noBias(fc.constantFrom(...pathsIn(data))), fc.noBias(change));
  return anywhere.map(([path, edit]) => Buffer.from(print(changed(data, path, edit))));
}

function ofBytes(text) {
  const [bytes, lines] = [Buffer.from(text), text.split("\n")];
  const [at, line] = [bytes, lines].map(({ length }) => fc.noBias(fc.nat(length - 1)));
  const spliced = (from, count, piece) => Buffer.concat([bytes.subarray(0, from), piece, bytes.subarray(from + count)]);
  return fc.oneof(
    at.map((end) => bytes.subarray(0, end)),
    fc.tuple(at, fc.nat(7)).map(([i, bit]) => spliced(i, 1, Buffer.of(bytes[i] ^ (1 << bit)))),
    fc.tuple(line, line).map(([a, b]) => Buffer.from(lines.with(a, lines[b]).with(b, lines[a]).join("\n"))),
    fc.tuple(line, line).map(([a, b]) => Buffer.from(lines.with(a, lines[b]).join("\n"))),
    fc
      .tuple(at, fc.nat(12), fc.constantFrom(...MARKUP, ...WORDS))
      .map(([i, count, piece]) => spliced(i, count, Buffer.from(piece))),
    // In UTF-16, half of a pair can be stored.
    at.map((i) => Buffer.from(`\ufeff${text.slice(0, i)}\ud83d${text.slice(i)}`, "utf16le")),
  );
}

export function damaged({ text, data, print }) {
  return data === undefined ? ofBytes(text) : fc.oneof(ofBytes(text), { weight: 2, arbitrary: ofData(data, print) });
}
