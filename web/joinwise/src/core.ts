// Starts the WebAssembly module, and replaces it when a call has left it large or broken.

import { gunzipSync } from "fflate";

import * as bindings from "../generated/bindings.js";
import base64 from "../generated/module.js";

/** A module never gives memory back, so one that has grown past this is dropped. */
const MOST_BYTES_KEPT = 128 << 20;

let instance: bindings.InitOutput | undefined;

function moduleBytes(): Uint8Array<ArrayBuffer> {
  const characters = atob(base64);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index += 1) bytes[index] = characters.charCodeAt(index);
  return gunzipSync(bytes);
}

let compiled: Promise<WebAssembly.Module> | undefined;

/** Compiles the module without blocking the thread. */
export async function start(): Promise<void> {
  if (instance) return;
  const module = await (compiled ??= WebAssembly.compile(moduleBytes()));
  instance ??= bindings.initSync({ module });
}

/** Whether the module stopped in the middle of a call, as when the host refuses it memory or stack. */
export function isTrap(error: unknown): error is Error {
  return error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
}

export function withCore<T>(call: (core: typeof bindings) => T): T {
  instance ??= bindings.initSync({ module: moduleBytes() });
  let isBroken = false;
  try {
    return call(bindings);
  } catch (error) {
    isBroken = isTrap(error);
    throw error;
  } finally {
    if (isBroken || instance.memory.buffer.byteLength > MOST_BYTES_KEPT) {
      bindings.__wbg_reset_state();
      // Once started, it reads no module, and gives the new instance.
      instance = bindings.initSync({ module: new Uint8Array() });
    }
  }
}

/** A string is decoded already. A byte-order mark says so, whatever encoding it declares. */
export function bytesOf(content: string | Uint8Array): Uint8Array {
  if (content instanceof Uint8Array) return content;
  if (typeof content !== "string") throw new TypeError("a model must be a string or a Uint8Array");
  return new TextEncoder().encode(content.replace(/^\uFEFF?/, "\uFEFF"));
}
