import { useLayoutEffect, useState } from "preact/hooks";

/** A value that tells its listeners when it changes. */
export class Store<Value> {
  readonly #listeners = new Set<(value: Value) => void>();

  constructor(public value: Value) {}

  set(value: Value): void {
    if (value === this.value) return;
    this.value = value;
    for (const listener of [...this.#listeners]) listener(value);
  }

  /** Gives the function that stops listening. */
  listen(listener: (value: Value) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
}

export function useStore<Value>(store: Store<Value>): Value {
  const [, redraw] = useState({});
  useLayoutEffect(() => store.listen(() => redraw({})), [store]);
  return store.value;
}

/** Kept in the browser and shared between its tabs. Where storage is forbidden, it lasts as long as the page. */
export function remembered(name: string): Store<string | null> {
  const key = `animaworks.${name}`;
  const store = new Store<string | null>(null);
  try {
    store.set(localStorage.getItem(key));
    store.listen((value) => (value === null ? localStorage.removeItem(key) : localStorage.setItem(key, value)));
    addEventListener("storage", (event) => event.key === key && store.set(event.newValue));
  } catch {}
  return store;
}
