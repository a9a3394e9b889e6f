/* global ReportView, enableFilters */
/* exported part */

/**
 * The element that the page's markup is known to have.
 * @template {Element} T
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function part(root, selector, type) {
  const found = root.querySelector(selector);
  if (found instanceof type) return found;
  throw new Error(`the page lacks ${selector}`);
}

function toggleTheme() {
  const { dataset } = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? preferred) === "dark" ? "light" : "dark";
}

/** Shows the report that the address names, or else the index. A report is set up when first shown. */
function start() {
  const index = document.getElementById("index");
  const sections = [...document.querySelectorAll("section")];
  /** @type {Map<HTMLElement, ReportView>} */
  const views = new Map();
  /** @type {ReportView | undefined} */
  let view;

  const navigate = () => {
    const left = view;
    const shown = sections.find((section) => `#${section.id}` === location.hash) ?? sections[0];
    for (const section of sections) section.hidden = section !== shown;
    left?.player.pause();
    view = shown === index ? undefined : (views.get(shown) ?? new ReportView(shown));
    if (view) views.set(shown, view);
    if (view && index) part(shown, "h1", HTMLElement).focus();
    else if (left) part(shown, `a[href="#${left.root.id}"]`, HTMLElement).focus();
  };

  document.documentElement.classList.add("scripted");
  if (index) enableFilters(index);
  addEventListener("hashchange", navigate);
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape" && view && index) location.hash = index.id;
    else if (view?.onKey(event)) event.preventDefault();
  });
  for (const button of document.querySelectorAll(".theme")) button.addEventListener("click", toggleTheme);
  navigate();
}

start();
