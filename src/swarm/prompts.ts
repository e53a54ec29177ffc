import { existsSync } from "node:fs";
import { join } from "node:path";
import { checkInside, ownFile } from "../config/inside.js";
import { PACKAGE_ROOT } from "../config/packaged.js";
import { InputError } from "../errors.js";
import type { Anima } from "../org/org.js";
import { positionBlock } from "../org/position.js";
import { MB, readText } from "../text/file.js";
import { LOCALES } from "../text/locale.js";
import { maskSecrets } from "../text/secrets.js";
import type { Project } from "./project.js";
import { wordingIn } from "./role-rules.js";
import { isSwarmKind, type Role } from "./roles.js";

/** Builds system prompts from `prompts/`, the project's files before the packaged ones. */
export class Prompts {
  readonly #read = new Map<string, string | undefined>();

  constructor(private readonly project: Project) {}

  /** What is shared most widely comes first, so that a provider's prefix cache serves the whole swarm. */
  system(anima: Anima, roles: readonly Role[]): string {
    const parts = [this.#named("common"), ...roles.flatMap((role) => [this.#ofKind(role), this.ofRole(role)])];
    return [...new Set(parts), positionBlock(anima, this.project.say)].filter(Boolean).join("\n\n");
  }

  /** For work that no role defines. `names` are prompts; the roles are only mentioned, as their own prompts ask for other replies. */
  plain(anima: Anima, roles: readonly Role[], names: readonly string[]): string {
    const { say } = this.project;
    const standing = roles.map(({ name, description }) => (description ? `${name} (${description})` : name)).join(", ");
    const mention = standing && maskSecrets(say(`At other times you work as: ${standing}.`, `普段の担当: ${standing}`));
    return [...names.map((name) => this.#named(name)), mention, positionBlock(anima, say)].filter(Boolean).join("\n\n");
  }

  /** Throws if a role names a prompt that cannot be read. What is packaged throughout is known to be sound. */
  check(roles: readonly Role[]): void {
    const hasOwn = existsSync(join(this.project.root, "prompts"));
    for (const role of roles) if (typeof role.prompt === "string" && (hasOwn || !role.isPackaged)) this.ofRole(role);
  }

  ofRole({ prompt, stem, file, description }: Role): string {
    if (prompt === undefined) return this.#named(stem) ?? maskSecrets(description);
    if (typeof prompt !== "string") return maskSecrets(wordingIn(prompt, this.project.settings.locale) ?? "").trim();
    const isName = /^[!-~]+$/.test(prompt) || /^\S+\.md$/.test(prompt);
    if (!isName) return maskSecrets(prompt).trim();
    checkInside(prompt, `${file}: "prompt"`);
    const name = prompt.replace(/^(?:\.\/)?prompts\//, "").replace(/(?:\.(?:en|ja))?\.md$/, "");
    const text = this.#named(name);
    if (text !== undefined) return text;
    throw new InputError(
      "unknown_prompt",
      `${file}: there is no prompts/${name}.md or prompts/${name}.en.md. Add it, or write the wording under "prompt".`,
    );
  }

  #ofKind({ kind, subject }: Role): string | undefined {
    if (subject === "code") return this.#named("code-reviewer");
    return isSwarmKind(kind) ? this.#named(kind) : undefined;
  }

  #named(name: string): string | undefined {
    if (!this.#read.has(name)) this.#read.set(name, this.#find(name));
    return this.#read.get(name);
  }

  #find(name: string): string | undefined {
    const { root, settings } = this.project;
    const wanted = [`prompts/${name}.${settings.locale}.md`, `prompts/${name}.md`];
    // A prompt in the other language is better than none.
    const others = LOCALES.map((locale) => `prompts/${name}.${locale}.md`);
    for (const files of [wanted, others]) {
      for (const folder of [root, PACKAGE_ROOT]) {
        const file = files.find((it) => existsSync(join(folder, it)));
        if (!file) continue;
        const path = ownFile(folder, file);
        if (/\.md$/i.test(path)) return maskSecrets(readText(path, file, MB)).trim();
        throw new InputError(
          "invalid_prompt",
          `${file} is a link to a file that is no prompt. Replace it with a copy.`,
        );
      }
    }
    return undefined;
  }
}
