export interface Paging {
  readonly offset: number;
  readonly limit: number;
}

/** A list may have shrunk since its reader turned the page. Past the end, that reader gets the last page. */
export function windowOf(total: number, { offset, limit }: Paging) {
  return { offset: offset < total ? offset : Math.max(0, Math.ceil(total / limit) - 1) * limit, limit, total };
}

export function pageOf<Item, Shown>(all: readonly Item[], paging: Paging, show: (item: Item) => Shown) {
  const page = windowOf(all.length, paging);
  return { ...page, items: all.slice(page.offset, page.offset + page.limit).map(show) };
}
