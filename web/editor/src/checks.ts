import type { View } from "joinwise/internal";

import { Core } from "./core";

/** A check of a text that has changed since gets this long to end. Starting a worker anew costs about as much. */
const PATIENCE_MILLISECONDS = 400;
/** If causes and repairs take longer than this, the verdict is shown without them first. */
const EXPLANATION_MILLISECONDS = 200;
const TIMEOUT_SECONDS = 30;

export interface Listener {
  /** `isFinal` is false while causes and repairs are still to come. */
  show(views: View[], isFinal: boolean): void;
  fail(reason: string): void;
}

/** Checks the newest text. No answer on an older one reaches the listener. */
export class Checks {
  private readonly core = new Core();
  private turn = 0;

  constructor(private readonly listener: Listener) {}

  /** The answer that is under way is of no use any more. */
  cancel(): void {
    this.turn += 1;
  }

  async check(name: string, text: string, isDrawn: boolean): Promise<void> {
    const turn = (this.turn += 1);
    const ifCurrent = (action: () => void) => turn === this.turn && action();
    const view = (explains: boolean) => this.core.call("view", text, { name, timeout: TIMEOUT_SECONDS }, explains, isDrawn);
    let timer;
    try {
      await this.core.clear(PATIENCE_MILLISECONDS);
      if (turn !== this.turn) return;
      let views = await view(false);
      if (turn === this.turn && views.some(({ report }) => report.verdict === "unsound")) {
        timer = setTimeout((quick) => ifCurrent(() => this.listener.show(quick, false)), EXPLANATION_MILLISECONDS, views);
        views = await view(true);
      }
      ifCurrent(() => this.listener.show(views, true));
    } catch (error) {
      ifCurrent(() => this.listener.fail(String(error)));
    } finally {
      clearTimeout(timer);
    }
  }
}
