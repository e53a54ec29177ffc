import { useLayoutEffect } from "preact/hooks";
import { link, token } from "../lib/api.js";
import { chosenLocale, locale, projectLocale, theme } from "../lib/prefs.js";
import { useStore } from "../lib/store.js";
import { Locked } from "./locked.js";
import { Workspace } from "./workspace.js";

export function Shell() {
  // Every word on the page depends on these two.
  useStore(chosenLocale);
  useStore(projectLocale);
  const [look, key, state] = [useStore(theme), useStore(token), useStore(link)];
  useLayoutEffect(() => {
    document.documentElement.lang = locale();
    document.documentElement.dataset.theme = look ?? "system";
  });
  return key === null || state === "refused" ? <Locked isStale={key !== null} /> : <Workspace />;
}
