// Stands in for the `entities` package in the bundle. That unpacks its table when it is loaded, and few documents need it.
export function decodeHTMLStrict(text) {
  return require("../node_modules/entities/dist/decode.js").decodeHTMLStrict(text);
}
