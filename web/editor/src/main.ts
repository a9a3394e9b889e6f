// Connects the header and the keys to the editor.

import "bpmn-js/dist/assets/diagram-js.css";
import "bpmn-js/dist/assets/bpmn-js.css";
import "bpmn-js/dist/assets/bpmn-font/css/bpmn-embedded.css";
import "@page/palette.css";
import "@page/drawing.css";
import "@page/controls.css";
import "@page/report.css";
import "./editor.css";
import "./diagram/diagram.css";

import { html, part, tool } from "@page/dom.js";
import { restoreTheme, themeTool } from "@page/theme.js";

import { Draft } from "./draft";
import { Editor } from "./editor";
import { BLANK, EXAMPLES } from "./examples";
import { onFileGiven, read } from "./files";
import { attempt } from "./message";

const byId = (id: string) => part(document, `#${id}`, HTMLElement);

const undo = () => attempt(() => editor.change((draft) => draft.undo()));
const redo = () => attempt(() => editor.change((draft) => draft.redo()));
const open = ({ name, text }: { name: string; text: string }) => attempt(() => editor.open(new Draft(name, text)));
const undoTool = tool("Undo (Ctrl+Z)", "M6 3 2.5 6.5 6 10M3 6.5h7a3.5 3.5 0 0 1 0 7H8", undo);
const redoTool = tool("Redo (Ctrl+Shift+Z)", "m10 3 3.5 3.5L10 10M13 6.5H6a3.5 3.5 0 0 0 0 7h2", redo);

const editor = new Editor(({ name, isUnsaved, canUndo, canRedo }) => {
  document.title = `${name} · joinwise`;
  byId("name").textContent = name;
  byId("unsaved").hidden = !isUnsaved;
  undoTool.ariaDisabled = String(!canUndo);
  redoTool.ariaDisabled = String(!canRedo);
});

function setUpMenus(): void {
  for (const example of EXAMPLES) {
    const button = html("button", {}, example.title, html("span", { class: "quiet" }, example.about));
    byId("examples").appendChild(button).addEventListener("click", () => open(example));
  }
  for (const button of byId("exports").querySelectorAll("button")) {
    button.addEventListener("click", () => attempt(() => editor.export(button.value)));
  }
  for (const menu of [byId("examples"), byId("exports")]) {
    menu.addEventListener("click", () => menu.hidePopover());
    menu.addEventListener("beforetoggle", () => {
      const { right, bottom } = part(document, `[popovertarget="${menu.id}"]`, HTMLElement).getBoundingClientRect();
      menu.style.inset = `${bottom + 6}px ${innerWidth - right}px auto auto`;
    });
  }
}

const SHORTCUTS: Record<string, ((event: KeyboardEvent) => void) | undefined> = {
  z: ({ shiftKey }) => (shiftKey ? redo() : undo()),
  y: redo,
  s: () => editor.save(),
  o: () => byId("file").click(),
};

/** It comes before the modeller, whose own history is not used. */
function onKey(event: KeyboardEvent): void {
  const target = event.target instanceof Element ? event.target : document.body;
  const { view } = editor.results;
  // A label that is being typed has an undo of its own.
  if (target.closest("dialog, [contenteditable]") || event.altKey) return;
  const shortcut = SHORTCUTS[event.key.toLowerCase()];
  if (event.ctrlKey || event.metaKey) {
    if (!shortcut) return;
    shortcut(event);
    event.stopPropagation();
    event.preventDefault();
  } else if (event.key === "Escape") view?.choose(null);
  else if (!target.closest(".djs-container, .djs-popup, textarea, select, [type=text]") && view?.onKey(event)) event.preventDefault();
}

restoreTheme();
setUpMenus();
byId("tools").append(undoTool, redoTool, themeTool());
byId("new").addEventListener("click", () => open(BLANK));
byId("open").addEventListener("click", () => byId("file").click());
byId("save").addEventListener("click", () => editor.save());
onFileGiven((file) => attempt(async () => editor.open(await read(file))));
addEventListener("keydown", onKey, { capture: true });
attempt(() => editor.open(Draft.restore() ?? new Draft(EXAMPLES[0].name, EXAMPLES[0].text)));
