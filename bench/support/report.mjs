// What a suite is handed to say what it found. It prints markdown as it goes, and keeps the same for the JSON file.
export function newReport() {
  const [tables, targets] = [[], []];
  return {
    tables,
    targets,
    /** `data` is for the JSON file alone: the numbers behind the cells. */
    table(title, header, rows, data) {
      tables.push({ title, header, rows, data });
      console.log(`${title}\n\n${markdown(header, rows)}\n`);
    },
    /** Printed at the end, with those of the other suites. */
    target(measure, target, figure, met) {
      targets.push({ measure, target, figure, met });
    },
  };
}

export function markdown(header, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

export const thousands = (number) => Math.round(number).toLocaleString("en");
