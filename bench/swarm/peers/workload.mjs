// What the peers share: the requests that AnimaWorks made, the client that sends them, and the merge of the replies.
import { readFileSync } from "node:fs";
import OpenAI from "openai";

export const { concurrency, shared, positions, material, rest } = JSON.parse(readFileSync("workload.json", "utf8"));
export const client = new OpenAI({ apiKey: "unused" });

export async function ask(position) {
  const messages = [
    { role: "system", content: shared + position },
    { role: "user", content: material },
  ];
  const { choices } = await client.chat.completions.create({ ...rest, messages });
  return JSON.parse(choices[0].message.content).findings;
}

/** Joins the findings that name one fault at one place. */
export function merge(findings) {
  const merged = new Map();
  for (const finding of findings) {
    const key = JSON.stringify([finding.description, finding.evidence[0]]);
    merged.set(key, { ...finding, reporters: (merged.get(key)?.reporters ?? 0) + 1 });
  }
  return [...merged.values()];
}

export const print = (findings) => console.log(JSON.stringify({ findings }));
