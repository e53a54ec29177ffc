import { expect, it } from "vitest";
import { READERS, readWith } from "./readers.js";

const crlf = (text) => text.replaceAll("\n", "\r\n");

const SAVERS = {
  Notepad: (text) => `\ufeff${crlf(text)}\r\n\r\n`,
  "PowerShell, as UTF-16": (text) => Buffer.from(`\ufeff${crlf(text)}`, "utf16le"),
  "big-endian UTF-16 with no BOM": (text) => Buffer.from(text, "utf16le").swap16(),
};

const inShiftJis = (text) => Buffer.from(text.replace(/[Cc]afé/g, "\x83\x4a\x83\x74\x83\x46"), "latin1");

it.each(READERS)("$file reads the same however it was saved", async (reader) => {
  const clean = await readWith(reader, reader.text);
  for (const [name, save] of Object.entries(SAVERS))
    expect(await readWith(reader, save(reader.text)), name).toEqual(clean);
  if (reader.isUnicode) return;
  expect(await readWith(reader, Buffer.from(reader.text, "latin1")), "Windows-1252").toEqual(clean);
  const japanese = await readWith(reader, reader.text.replace(/[Cc]afé/g, "カフェ"));
  expect(await readWith(reader, inShiftJis(reader.text)), "Shift_JIS").toEqual(japanese);
});

it("YAML that was copied from a web page reads with its no-break spaces", async () => {
  const reader = READERS.find(({ file }) => file === "plan.yaml");
  const copied = reader.text.replace(/^[- ]+|: /gm, (gap) => gap.replaceAll(" ", "\u00a0"));
  expect(await readWith(reader, copied)).toEqual(await readWith(reader, reader.text));
});
