import { part } from "@page/dom.js";

const root = part(document, "#message", HTMLElement);
part(root, "button", HTMLElement).addEventListener("click", () => tell(""));

/** Shows a message until it is closed. An empty one closes it. */
export function tell(message: string): void {
  part(root, "p", HTMLElement).textContent = message;
  root.hidden = !message;
}

/** Runs what a user has asked for, and tells them if it fails. */
export function attempt(action: () => unknown): void {
  new Promise((resolve) => resolve(action())).catch((error: unknown) => tell(error instanceof Error ? error.message : String(error)));
}
