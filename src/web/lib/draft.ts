import { Store, useStore } from "./store.js";

const drafts = new Map<string, Store<string>>();

/** What a person has typed and not sent. It outlives its field, so that a look at another view loses nothing. */
export function useDraft(...name: readonly string[]): [text: string, set: (text: string) => void] {
  const key = JSON.stringify(name);
  const draft = drafts.get(key) ?? new Store("");
  drafts.set(key, draft);
  return [useStore(draft), (text) => draft.set(text)];
}
