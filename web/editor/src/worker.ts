// Runs joinwise off the page's thread, one call for each message.

import { convert } from "joinwise";
import { decode, view } from "joinwise/internal";

const calls = { convert, decode, view };

export type Calls = typeof calls;
export type Reply = { value: unknown } | { error: string };

addEventListener("message", async ({ data: [name, ...given] }: MessageEvent<[keyof Calls, ...unknown[]]>) => {
  let reply: Reply;
  try {
    reply = { value: await Reflect.apply(calls[name], undefined, given) };
  } catch (error) {
    reply = { error: error instanceof Error ? error.message : String(error) };
  }
  postMessage(reply);
});
