// joinwise for JavaScript. A bad model gives a report; only a bad argument throws.

import { bytesOf, isTrap, start, withCore } from "./core.js";
import type { Export, Options, Report } from "./types.js";

export type * from "./types.js";

/** One report for each model in a file's content, as `joinwise check --format json` prints them. */
export async function check(content: string | Uint8Array, options?: Options): Promise<Report[]> {
  await start();
  return analyse(content, options, false);
}

/** As `check`, with every fault, its cause and verified repairs. */
export async function explain(content: string | Uint8Array, options?: Options): Promise<Report[]> {
  await start();
  return analyse(content, options, true);
}

/** As `check`, for a caller that cannot wait. */
export function checkSync(content: string | Uint8Array, options?: Options): Report[] {
  return analyse(content, options, false);
}

/** The model in another format, such as "pnml" or "svg". `model` picks one of several by its name. Throws if it cannot be read. */
export async function convert(content: string | Uint8Array, format: string, options?: Options & { model?: string }): Promise<Export> {
  await start();
  return JSON.parse(withCore((core) => core.convert(bytesOf(content), JSON.stringify({ name: "model", ...options }), format)));
}

/** Every kind of finding, with a sentence on what it means. */
export function kinds(): Record<string, string> {
  return JSON.parse(withCore((core) => core.kinds()));
}

function analyse(content: string | Uint8Array, given: Options | undefined, explains: boolean): Report[] {
  const options = { ...given, name: given?.name ?? "model" };
  const began = performance.now();
  try {
    return JSON.parse(withCore((core) => core.analyse(bytesOf(content), JSON.stringify(options), explains)));
  } catch (error) {
    if (!isTrap(error)) throw error;
    return [stopped(options.name, error, (performance.now() - began) / 1000)];
  }
}

function stopped(file: string, error: Error, seconds: number): Report {
  const message = `the check stopped before it came to a verdict: ${error.message}`;
  return {
    file,
    model: null,
    verdict: "unknown",
    notion: null,
    method: null,
    properties: { option_to_complete: null, proper_completion: null, no_dead_transitions: null },
    findings: [{ kind: "limit", severity: "error", message, elements: [], details: [], help: "check the model with the joinwise command" }],
    assumptions: [],
    states: 0,
    seconds,
  };
}
