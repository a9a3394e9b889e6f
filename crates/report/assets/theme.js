import { svg, tool } from "./dom.js";

const THEME_KEY = "joinwise theme";

/**
 * A sandboxed frame, or a browser's setting, can refuse storage. The theme then lasts for the visit.
 * @param {(storage: Storage) => void} use
 */
function withStorage(use) {
  try {
    use(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

export function restoreTheme() {
  withStorage((storage) => {
    const theme = storage.getItem(THEME_KEY);
    if (theme) document.documentElement.dataset.theme = theme;
  });
}

export function themeTool() {
  const button = tool("Light or dark", "M8 2a6 6 0 0 0 0 12A6 6 0 0 0 8 2z", () => {
    const { dataset } = document.documentElement;
    const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const theme = (dataset.theme ?? preferred) === "dark" ? "light" : "dark";
    dataset.theme = theme;
    withStorage((storage) => storage.setItem(THEME_KEY, theme));
  });
  button.firstElementChild?.append(svg("path", { class: "half", d: "M8 2a6 6 0 0 1 0 12z" }));
  return button;
}
