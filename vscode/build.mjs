// Builds dist/, and with --package the .vsix too. Installs the dependencies first if they are missing.
import { execSync } from "node:child_process";
import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));
const shell = (command, cwd) => execSync(command, { cwd, stdio: ["ignore", 2, 2] });

// The bundler, and the code that the extension shares with the CLI, come from the folder above.
for (const [folder, needed] of Object.entries({ "..": "esbuild", ".": "@vscode/vsce" })) {
  if (!existsSync(`${folder}/node_modules/${needed}`))
    shell("npm ci --include=dev --ignore-scripts --no-audit --no-fund --prefix .", folder);
}
const { build } = await import("esbuild");

rmSync("dist", { recursive: true, force: true });
const common = { bundle: true, minify: true, logLevel: "warning" };
const { metafile } = await build({
  ...common,
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.cjs",
  platform: "node",
  target: "node20",
  external: ["vscode"],
  metafile: true,
});
await build({ ...common, entryPoints: ["src/page/main.ts", "src/page/style.css"], outdir: "dist/page" });

const { importSource } = await import("../scripts/import-source.mjs");
const { editorSchema } = await importSource("scripts/schemas/schemas.ts");
writeFileSync("dist/config.schema.json", JSON.stringify(editorSchema((en) => en)));
writeFileSync("dist/config.schema.ja.json", JSON.stringify(editorSchema((_en, ja) => ja)));

const bundled = Object.keys(metafile.inputs).flatMap(
  (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
);
const notices = [...new Set(bundled)].sort().map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`;
});
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", notices.join("\n\n"));
copyFileSync("../LICENSE", "LICENSE");

if (process.argv.includes("--package")) {
  const { createVSIX } = await import("@vscode/vsce");
  await createVSIX({ packagePath: "animaworks.vsix", dependencies: false, allowMissingRepository: true });
}
