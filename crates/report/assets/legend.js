import { html } from "./dom.js";

const MEANINGS = {
  token: "A token: where the case stands",
  path: "The way that the run has taken",
  named: "An element that the card names",
  added: "What a repair adds or changes",
  removed: "What a repair removes",
};

/**
 * Says what the marks on a drawing mean.
 * @param {string} [keys] What the keys do, in a sentence.
 */
export function legend(keys) {
  const items = Object.entries(MEANINGS).map(([mark, meaning]) => html("li", { class: `key-${mark}` }, meaning));
  const help = keys ? [html("p", { class: "keys quiet" }, keys)] : [];
  return html("details", { class: "key" }, html("summary", {}, "Legend"), html("ul", {}, ...items), ...help);
}
