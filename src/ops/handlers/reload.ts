import { InputError } from "../../errors.js";
import type { Context } from "../operation.js";

export function reload(context: Context) {
  if (context.reload) return context.reload();
  throw new InputError("no_daemon", "Only a daemon reloads. Start one with `animaworks start`.");
}
