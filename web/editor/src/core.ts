import type { Calls, Reply } from "./worker";
// Inline, so that a worker can be replaced without the network.
import CoreWorker from "./worker?worker&inline";

/** joinwise in a worker. Calls are answered in order. */
export class Core {
  private worker?: Worker;
  private queue: Promise<unknown> = Promise.resolve();

  call<Name extends keyof Calls>(name: Name, ...given: Parameters<Calls[Name]>): Promise<Awaited<ReturnType<Calls[Name]>>> {
    const answer = this.queue.then(() => this.send([name, ...given]));
    this.queue = answer.catch(() => undefined);
    return answer as Promise<Awaited<ReturnType<Calls[Name]>>>;
  }

  /** Gives the calls that are under way a moment to end. Those that do not are stopped, and never answer. */
  async clear(milliseconds: number): Promise<void> {
    const { queue } = this;
    const patience = new Promise((resolve) => setTimeout(resolve, milliseconds, false));
    if ((await Promise.race([queue.then(() => true), patience])) || queue !== this.queue) return;
    this.worker?.terminate();
    this.worker = undefined;
    this.queue = Promise.resolve();
  }

  private send(message: unknown[]): Promise<unknown> {
    const worker = (this.worker ??= new CoreWorker());
    return new Promise((resolve, reject) => {
      worker.onmessage = ({ data }: MessageEvent<Reply>) => ("error" in data ? reject(new Error(data.error)) : resolve(data.value));
      worker.onerror = (event) => reject(new Error(event.message || "the checker could not be started"));
      worker.postMessage(message);
    });
  }
}
