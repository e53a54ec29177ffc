import { messageOf } from "../../../errors.js";
import type { Repo } from "../../../repo/repo.js";
import type { Say } from "../../../text/locale.js";
import { isAmong } from "../known.js";
import { cargo } from "./cargo.js";
import { composer } from "./composer.js";
import { dotnet } from "./dotnet.js";
import { gemfile } from "./gemfile.js";
import { go } from "./go.js";
import { gradle } from "./gradle.js";
import type { Manifest } from "./manifest.js";
import { maven } from "./maven.js";
import { npm } from "./npm.js";
import { python } from "./python.js";

const ECOSYSTEMS = [npm, python, go, cargo, composer, gemfile, maven, gradle, dotnet];

export function readManifests(repo: Repo, paths: readonly string[], say: Say): Manifest[] {
  return paths.flatMap((path) => {
    const ecosystem = ECOSYSTEMS.find((one) => one.path.test(path));
    const file = ecosystem && repo.read(path);
    if (!ecosystem || !file) return [];
    try {
      const contents = ecosystem.read(file, repo, say);
      const frameworks = contents.dependencies.filter(({ name }) => isAmong(name, ecosystem.frameworks));
      return { ...contents, ecosystem: ecosystem.name, file, frameworks };
    } catch (error) {
      // Only the first line: a TOML error goes on to quote the file.
      repo.skip(path, `broken manifest: ${messageOf(error).split("\n", 1)[0]}`);
      return [];
    }
  });
}
