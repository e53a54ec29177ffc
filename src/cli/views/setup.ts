import { EXIT } from "../../errors.js";
import { setupOperations } from "../../ops/setup-table.js";
import { flowchart } from "../../report/mermaid.js";
import { columns, drawTree } from "../../report/terminal/tree.js";
import { count } from "../../text/locale.js";
import { oneLine } from "../../text/strings.js";
import { view } from "./view.js";

export const init = view(setupOperations.init, {
  text: ({ written, kept }) => [
    ...(written.length > 0
      ? [`Wrote ${written.length > 5 ? count(written.length, "file") : written.join(", ")}.`]
      : []),
    ...(kept.length > 0
      ? [`Kept ${kept.length > 5 ? count(kept.length, "file") : kept.join(", ")}, which existed already.`]
      : []),
    ...written.flatMap((path) =>
      path.endsWith("user-stories.md") ? `Write a first story in ${path}: with none, a run is blocked.` : [],
    ),
    "Next: `animaworks org` draws the team, and `animaworks run` sets it to work.",
  ],
});

export const trust = view(setupOperations.trust, {
  text: ({ path, trusted }) => [
    `The config.json in ${path} may ${trusted ? "now" : "no longer"} name a model, raise caps or set schedules.`,
  ],
});

export const doctor = view(setupOperations.doctor, {
  text: ({ checks }) =>
    columns(checks.map(({ name, status, detail }) => [{ ok: "✓", warning: "!", failed: "✗" }[status], name, detail])),
  exit: ({ ok }) => (ok ? EXIT.ok : EXIT.input),
});

export const addRole = view(setupOperations.addRole, {
  text: ({ role, anima, written }, _say, { pattern = [], word = [] }) => [
    `${anima} now plays ${role}. Wrote ${written.join(", ")}.`,
    pattern.length + word.length > 0
      ? `Its rules are in ${written[0]}, and a model's brief in ${written[1]}. Next: \`animaworks run\`.`
      : `It has no rule, so it runs only with a model, whose brief is in ${written[1]}. Rules go in ${written[0]}.`,
  ],
});

export const org = view(setupOperations.org, {
  text({ animas, unplayed }, say, { format }) {
    if (format === "mermaid") {
      return flowchart(
        animas.map(({ name, speciality, roles, supervisor }) => ({
          id: name,
          lines: [name, speciality ?? "", ...roles].filter(Boolean),
          parents: supervisor === null ? [] : [supervisor],
        })),
      );
    }
    const byName = new Map(animas.map((anima) => [anima.name, anima]));
    const tree = drawTree(
      animas.filter((anima) => anima.supervisor === null),
      (anima) => anima.subordinates.flatMap((name) => byName.get(name) ?? []),
      ({ name, speciality, roles }) =>
        `${name}${say(` (${speciality ?? "not set"})`, `（${speciality ?? "未設定"}）`)}  ${roles.join(", ")}`,
    );
    const idle = oneLine(`${say("Nobody plays", "担当者のいないロール")}: ${unplayed.join(", ")}`);
    return unplayed.length > 0 ? [...tree, "", idle] : tree;
  },
});

export const route = view(setupOperations.route, { text: ({ route }) => [route.join(" → ")] });

export const prompt = view(setupOperations.prompt, { text: ({ prompt }) => [prompt] });
