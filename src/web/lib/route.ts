import { token } from "./api.js";
import { Store } from "./store.js";

type Query = Readonly<Record<string, string | number | undefined>>;

/** `#/VIEW/ITEM?QUERY` */
export interface Route {
  readonly view: string;
  readonly item: string | undefined;
  readonly query: Readonly<Record<string, string | undefined>>;
}

export const route = new Store<Route>({ view: "team", item: undefined, query: {} });

export function hrefOf(view: string, item?: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([key, value]) => (value ? [[key, String(value)]] : []));
  const search = given.length > 0 ? `?${new URLSearchParams(given)}` : "";
  return `#/${view}${item === undefined ? "" : `/${encodeURIComponent(item)}`}${search}`;
}

/** This place, with some of its query changed. */
export function hrefWith(changes: Query): string {
  const { view, item, query } = route.value;
  return hrefOf(view, item, { ...query, ...changes });
}

export function go(href: string): void {
  location.hash = href;
}

/** For a filter, which is no step to go back to. */
export function amend(changes: Query): void {
  history.replaceState(null, "", hrefWith(changes));
  route.set(routeOf(location.hash));
}

export function numberIn(name: string): number {
  const value = Number(route.value.query[name]);
  return Number.isSafeInteger(value) && value > 0 ? value : 0;
}

/** The query's value, if it is one of these. */
export function wordIn<const Word extends string>(name: string, words: readonly Word[]): Word | undefined {
  return words.find((word) => word === route.value.query[name]);
}

/** The token in the link that `start` prints. */
export function tokenIn(text: string): string | undefined {
  return /#token=([\w-]+)/.exec(text)?.[1];
}

export function followAddress(): void {
  const read = () => {
    const given = tokenIn(location.hash);
    if (given) {
      history.replaceState(null, "", hrefWith({}));
      token.set(given);
    }
    route.set(routeOf(location.hash));
  };
  addEventListener("hashchange", read);
  read();
}

function routeOf(hash: string): Route {
  const [, view, item, search] = /^#\/([^/?]*)(?:\/([^?]+))?\/?(?:\?(.*))?$/.exec(hash) ?? [];
  // Unlike decodeURIComponent, this takes a stray "%" as it is.
  const decoded = item && new URLSearchParams(`item=${item.replace(/[+&]/g, encodeURIComponent)}`).get("item");
  return { view: view || "team", item: decoded || undefined, query: Object.fromEntries(new URLSearchParams(search)) };
}
