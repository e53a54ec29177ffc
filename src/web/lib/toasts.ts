import { Store } from "./store.js";

interface Toast {
  readonly text: string;
  readonly isError?: boolean;
  readonly undo?: () => unknown;
}

export const toast = new Store<Toast | undefined>(undefined);

export function tell(news: Toast): void {
  toast.set(news);
}
