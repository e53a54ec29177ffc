import { cite } from "../../../repo/cite.js";
import { fact } from "../facts.js";
import type { Ecosystem } from "./manifest.js";
import { Toml } from "./toml.js";

export const cargo: Ecosystem = {
  name: "cargo",
  path: /(?:^|\/)Cargo\.toml$/,
  frameworks: "axum actix-web rocket warp poem bevy dioxus sqlx tonic tauri leptos yew diesel sea-orm",
  read(file) {
    const toml = new Toml(file);
    const owners = [[], ["workspace"], ...toml.keys("target").map((target) => ["target", target])];
    return {
      dependencies: owners.flatMap((owner) =>
        ["dependencies", "dev-dependencies", "build-dependencies"].flatMap((table) =>
          toml.dependencies(...owner, table),
        ),
      ),
      facts: [...toml.dependencies("package"), ...toml.dependencies("workspace", "package")]
        .filter(({ name }) => name === "rust-version")
        .map(({ version, line }) => fact("runtime", "rust", version, cite(file, line))),
    };
  },
};
