import { expect, it } from "vitest";
import { READERS, readWith } from "./readers.js";

const crlf = (text) => text.replaceAll("\n", "\r\n");

it.each(READERS)("$file reads the same as Notepad and PowerShell save it", async (reader) => {
  const clean = await readWith(reader, reader.text);
  expect(await readWith(reader, `\ufeff${crlf(reader.text)}\r\n\r\n`)).toEqual(clean);
  expect(await readWith(reader, Buffer.from(`\ufeff${crlf(reader.text)}`, "utf16le"))).toEqual(clean);
});

it.each(READERS.filter(({ file }) => /^stories|^\.work\/\w+\./.test(file)))(
  "$file reads the same in an encoding that has no BOM",
  async (reader) => {
    const clean = await readWith(reader, reader.text);
    expect(await readWith(reader, Buffer.from(reader.text, "utf16le").swap16())).toEqual(clean);
    expect(await readWith(reader, Buffer.from(reader.text, "latin1"))).toEqual(clean);
    const shiftJis = Buffer.from(reader.text.replaceAll("café", "\x83\x4a\x83\x74\x83\x46"), "latin1");
    expect(await readWith(reader, shiftJis)).toEqual(await readWith(reader, reader.text.replaceAll("café", "カフェ")));
  },
);

it("YAML that was copied from a web page reads with its no-break spaces", async () => {
  const reader = READERS.find(({ file }) => file === "plan.yaml");
  const copied = reader.text.replace(/^[- ]+|: /gm, (gap) => gap.replaceAll(" ", "\u00a0"));
  expect(await readWith(reader, copied)).toEqual(await readWith(reader, reader.text));
});
