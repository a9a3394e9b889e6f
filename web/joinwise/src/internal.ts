// What joinwise's own editor needs besides. No stable interface.

import { bytesOf, withCore } from "./core.js";
import type { Options, Report } from "./types.js";

export interface View {
  report: Report;
  /** The panel and, if asked for, the drawing, as the report page has them. */
  markup: string;
  /** The whole text after each repair. */
  repaired: string[];
}

export function view(text: string, options: Options, explains: boolean, isDrawn: boolean): View[] {
  const views: View[] = JSON.parse(withCore((core) => core.view(bytesOf(text), JSON.stringify(options), explains, isDrawn)));
  return views.map((each) => ({ ...each, repaired: each.repaired.map((repaired) => repaired.replace(/^\uFEFF/, "")) }));
}

/** Throws for bytes that are no text. */
export function decode(content: Uint8Array): string {
  return withCore((core) => core.decode(content));
}
