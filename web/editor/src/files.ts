// Files come in by a button or a drop, and go out as downloads. None leaves the browser.

import { html, part } from "@page/dom.js";

import { Core } from "./core";
import { Draft } from "./draft";

/** A file with one of these endings is meant as a model, so it opens even if it cannot be read. */
const MODEL_ENDING = /\.(bpmn2?|pnml|tpn|xrl|uml|xmi|mdxml|dot|gv|json)$/i;
const WHAT_OPENS = "The editor opens BPMN, PNML, XRL, UML (XMI), and graphs in JSON or DOT.";
const MOST_BYTES = 32 << 20;

const core = new Core();

/** Throws, with a message for the user, if the file is no model. */
export async function read(file: File): Promise<Draft> {
  const refusal = (reason: string) => new Error(`'${file.name}' cannot be opened: ${reason}. ${WHAT_OPENS}`);
  if (file.size > MOST_BYTES) throw new Error(`'${file.name}' is too large for the editor. Check it with the joinwise command.`);
  const isMeant = MODEL_ENDING.test(file.name);
  const decoded = await core.call("decode", new Uint8Array(await file.arrayBuffer())).catch((error: Error) => {
    throw refusal(isMeant ? error.message : "it is not text");
  });
  // It will be saved as UTF-8, whatever it was.
  const text = decoded.replace(/^(\s*<\?xml[^>]*encoding\s*=\s*["'])(?!utf-8)[^"']*/i, "$1UTF-8");
  if (!isMeant) {
    const [{ report }] = await core.call("view", text, { name: file.name, timeout: 1 }, false, false);
    if (report.verdict === "invalid" && report.model === null) throw refusal(report.findings[0].message);
  }
  return new Draft(file.name, text);
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const withEnding = (name: string, ending: string): string => `${name.replace(/\.[^.]*$/, "")}.${ending}`;

/** Returns the notes on what the format cannot say. */
export async function exportAs({ name, text }: Draft, format: string, model: string | undefined): Promise<string[]> {
  const written = await core.call("convert", text, format, { name, model });
  download(withEnding(name, format), written.text);
  return written.notes;
}

/** Asks what to do with unsaved work. */
export function askAboutUnsaved({ name }: Draft): Promise<"save" | "discard" | "cancel"> {
  const dialog = part(document, "#discard", HTMLDialogElement);
  part(dialog, "p", HTMLElement).textContent = `'${name}' has changes that are not saved.`;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "save" || dialog.returnValue === "discard" ? dialog.returnValue : "cancel");
  });
}

export function onFileGiven(open: (file: File) => void): void {
  const input = part(document, "#file", HTMLInputElement);
  input.addEventListener("change", () => {
    if (input.files?.[0]) open(input.files[0]);
    input.value = "";
  });
  const onDrag = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop" && event.dataTransfer.files[0]) open(event.dataTransfer.files[0]);
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag);
}
