import { fragmentWith, readAddress } from "./address.js";
import { part, tool } from "./dom.js";
import { Index } from "./index.js";
import { ReportView } from "./report.js";
import { restoreTheme, themeTool } from "./theme.js";

/** Shows the report that the address names, or else the index. A report is set up when first shown. */
function start() {
  const sections = [...document.querySelectorAll("section")];
  const reports = new Map(sections.flatMap((it) => (it.dataset.key ? [[decodeURIComponent(it.dataset.key), it]] : [])));
  const index = sections[0].id === "index" ? new Index(sections[0], reports) : undefined;
  /** @type {Map<HTMLElement, ReportView>} */
  const views = new Map();
  /** @type {ReportView | undefined} */
  let view;

  /** @param {string} model */
  const go = (model) => (location.hash = fragmentWith({ model }));

  /** @param {HTMLElement} section */
  const setUp = (section) => {
    const header = part(section, "header", HTMLElement);
    if (index) header.prepend(tool("All models (Esc)", "M7 3 2 8l5 5M2 8h12", () => go("")));
    header.append(themeTool());
    const created = new ReportView(section);
    created.choose(created.data.first);
    views.set(section, created);
    return created;
  };

  const navigate = () => {
    const left = view;
    const shown = reports.get(readAddress().model) ?? sections[0];
    for (const section of [left?.root ?? sections[0], shown]) section.hidden = section !== shown;
    document.title = `${shown.dataset.title} · joinwise`;
    left?.player.pause();
    view = shown === index?.root ? undefined : (views.get(shown) ?? setUp(shown));
    if (!view) index?.followAddress();
    if (view && index) part(shown, "h1", HTMLElement).focus();
    else if (left) index?.focusLinkTo(left.root);
  };

  restoreTheme();
  document.documentElement.classList.add("scripted");
  index?.root.querySelector("header")?.append(themeTool());
  // A link that is followed here keeps the filter.
  index?.root.addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(new URLSearchParams(link.getAttribute("href")?.slice(1)).get("model") ?? "");
  });
  addEventListener("hashchange", navigate);
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape" && view && index) go("");
    else if (view?.onKey(event)) event.preventDefault();
  });
  navigate();
}

start();
