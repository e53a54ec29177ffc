import { randomUUID } from "node:crypto";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";

const fromRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** Imports a TypeScript file, named from the repository's root, with no need of dist/. */
export async function importSource(path) {
  // Inside the repository, so that it finds the dependencies and the packaged roles.
  const outfile = fromRoot(`node_modules/.cache/${path}.mjs`);
  await build({
    entryPoints: [fromRoot(path)],
    outfile,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    define: { BUNDLED_CODE: JSON.stringify(randomUUID()) },
    logLevel: "warning",
  });
  return import(pathToFileURL(outfile));
}
