import type { Found } from "../facts.js";

export function find(): Found {
  return { facts: [] };
}
