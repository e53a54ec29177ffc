import { cite } from "../../../repo/cite.js";
import { fact } from "../facts.js";
import { jsonEntries } from "./json.js";
import type { Ecosystem } from "./manifest.js";

export const composer: Ecosystem = {
  name: "composer",
  path: /(?:^|\/)composer\.json$/,
  frameworks:
    "laravel/framework symfony/framework-bundle slim/slim cakephp/cakephp yiisoft/yii2 laravel/lumen-framework codeigniter4/framework livewire/livewire drupal/core doctrine/orm",
  read(file) {
    const entries = jsonEntries(file);
    const required = [...entries("require"), ...entries("require-dev")];
    return {
      // A name without a vendor is PHP itself or one of its extensions.
      dependencies: required
        .filter(({ name }) => name.includes("/"))
        .map(({ name, value, line }) => ({ name, version: value, line })),
      facts: required
        .filter(({ name }) => name === "php")
        .map(({ value, line }) => fact("runtime", "php", value, cite(file, line, "php"))),
    };
  },
};
