// Writes schemas/ anew. Run it after a change to a setting, a role's keys, a tool or a rule.
import { execSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { importSource } from "../import-source.mjs";

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
const { packagedSchemas } = await importSource("scripts/schemas/schemas.ts");
for (const [name, schema] of Object.entries(packagedSchemas()))
  writeFileSync(`schemas/${name}`, JSON.stringify(schema));
execSync("npx --no-install biome format --write schemas", { stdio: "inherit" });
