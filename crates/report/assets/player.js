import { Cursor, addTo } from "./cursor.js";
import { html, icon, part, tool } from "./dom.js";

/** @import {Board} from "./board.js" */
/** @import {Move, Run} from "./cursor.js" */
/** @import {Spot} from "./tokens.js" */

const STEP_MILLISECONDS = 900;
/** Of a longer run, the steps are listed a stretch at a time. */
const LISTED_STEPS = 200;
const LISTED_SPOTS = 50;
/** A step with more moves than this is not animated. */
const ANIMATED_MOVES = 12;
const [PLAY, PAUSE] = ["M5 3l8 5-8 5z", "M4 3h2v10H4zM10 3h2v10h-2z"];

/** Steps through a run, and keeps the drawing and its own controls in line with it. */
export class Player {
  /**
   * @param {Board | undefined} board Without one, the run is told in words alone.
   * @param {Spot[]} spots
   */
  constructor(board, spots) {
    this.board = board;
    this.spots = spots;
    this.cursor = new Cursor();
    this.buttons = {
      first: tool("To the start (Home)", "M4 3v10M12 3 7 8l5 5", () => this.jump(0)),
      back: tool("Step back (←)", "M10.5 3l-5 5 5 5", () => this.step(-1)),
      play: tool("Play (P)", PLAY, () => this.togglePlaying()),
      forward: tool("Step forward (→)", "M5.5 3l5 5-5 5", () => this.step(1)),
      last: tool("To the end (End)", "M12 3v10M4 3l5 5-5 5", () => this.jumpToEnd()),
    };
    this.buttons.play.classList.add("primary");
    this.slider = html("input", { type: "range", min: 0, max: 0, "aria-label": "Step" });
    this.status = html("span", { class: "position", "aria-live": "polite" });
    this.loop = html("span", { class: "loop" });
    this.list = html("ol", { class: "steps", tabindex: -1 });
    this.whereabouts = html("p", { class: "whereabouts", "aria-live": "polite" });
    const controls = html("div", { class: "controls" }, ...Object.values(this.buttons), this.slider, this.status, this.loop);
    this.root = html("div", { class: "player", role: "group", "aria-label": "The run that shows it" }, controls, this.list, this.whereabouts);
    /** The position of the first step in the list. */
    this.listStart = -1;
    /** It was put at the end and not played there, so playing begins at the start. */
    this.isParked = true;
    /** Counts what was shown, so that an animation knows when it is out of date. */
    this.showing = 0;
    this.timer = 0;
    this.slider.addEventListener("input", () => this.jump(this.slider.valueAsNumber));
  }

  /** @param {Run | null | undefined} run It opens at its end, where the fault is. */
  load(run) {
    this.root.hidden = !run;
    this.cursor = new Cursor(run ?? undefined);
    const { cycleStart, steps } = this.cursor.run;
    const repeated = this.cursor.cycleLength > 1 ? `Steps ${cycleStart + 1} to ${steps.length} repeat` : `Step ${steps.length} repeats`;
    this.loop.textContent = `↻ ${repeated} for ever`;
    this.loop.hidden = this.cursor.cycleLength === 0;
    this.slider.max = String(steps.length);
    this.listStart = -1;
    this.jumpToEnd();
  }

  jumpToEnd() {
    this.pause();
    this.cursor.seek(this.cursor.run.steps.length);
    this.isParked = true;
    this.show();
    this.presentFault();
  }

  /** @param {number} position */
  jump(position) {
    this.pause();
    this.advanceTo(position);
  }

  /** @param {number} steps */
  step(steps) {
    this.jump(this.cursor.position + steps);
  }

  togglePlaying() {
    if (this.timer) return this.pause();
    if (this.isParked || !this.cursor.hasNext) this.advanceTo(0);
    const tick = () => (this.cursor.hasNext ? this.advanceTo(this.cursor.position + 1) : this.pause());
    this.setTimer(window.setInterval(tick, STEP_MILLISECONDS + 200));
    tick();
  }

  pause() {
    clearInterval(this.timer);
    this.setTimer(0);
  }

  /** @param {number} timer Zero for none. */
  setTimer(timer) {
    this.timer = timer;
    this.buttons.play.ariaPressed = String(timer !== 0);
    this.buttons.play.replaceChildren(icon(timer ? PAUSE : PLAY));
  }

  /** @param {number} position */
  advanceTo(position) {
    const { cursor, board } = this;
    const [from, before] = [cursor.position, new Map(cursor.counts)];
    cursor.seek(position);
    this.isParked = false;
    this.show();
    if (!board || this.root.hidden) return;
    const moves = cursor.lastStep?.moves ?? [];
    const [spot] = moves.flatMap(([, changes]) => changes).at(-1) ?? cursor.run.start[0] ?? [];
    // At its end, the run has come to what the card marks.
    const [target] = cursor.hasNext ? board.tokens.boxesOf(spot === undefined ? [] : [spot]) : board.marks();
    if (target) board.camera.follow(target);
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (cursor.position === from + 1 && moves.length <= ANIMATED_MOVES && !isCalm) void this.animate(board, before, moves);
  }

  presentFault() {
    const { board, cursor } = this;
    board?.camera.present([...board.marks(), ...board.tokens.boxesOf(cursor.counts.keys())]);
  }

  /**
   * @param {Board} board
   * @param {Map<number, number>} counts The tokens before the moves.
   * @param {Move[]} moves
   */
  async animate({ tokens }, counts, moves) {
    const showing = this.showing;
    const milliseconds = Math.min(STEP_MILLISECONDS / (2 * moves.length), 280);
    this.root.ariaBusy = "true";
    for (const [fired, changes] of moves) {
      const [losses, gains] = [-1, 1].map((sign) => changes.filter(([, delta]) => Math.sign(delta) === sign));
      for (const [spot, delta] of losses) addTo(counts, spot, delta);
      for (const travellers of [losses, gains]) {
        tokens.show(counts);
        await tokens.travel(fired, travellers, milliseconds);
        if (this.showing !== showing) return;
      }
      for (const [spot, delta] of gains) addTo(counts, spot, delta);
    }
    tokens.show(counts);
    this.root.ariaBusy = "false";
  }

  show() {
    const { cursor, board, buttons } = this;
    this.showing += 1;
    this.root.ariaBusy = "false";
    board?.tokens.show(cursor.counts);
    board?.showPath(cursor.visits, cursor.lastStep?.element ?? null);
    buttons.first.ariaDisabled = buttons.back.ariaDisabled = String(cursor.position === 0);
    buttons.forward.ariaDisabled = String(!cursor.hasNext);
    buttons.last.ariaDisabled = String(cursor.position === cursor.run.steps.length);
    this.slider.valueAsNumber = cursor.listedPosition;
    this.slider.ariaValueText = cursor.lastStep?.text ?? "At the start";
    this.status.textContent = this.positionInWords();
    this.whereabouts.textContent = this.tokensInWords();
    this.showList();
  }

  showList() {
    const { run, listedPosition } = this.cursor;
    const start = listedPosition - (listedPosition % LISTED_STEPS);
    if (start !== this.listStart) {
      const length = Math.min(LISTED_STEPS, run.steps.length + 1 - start);
      this.list.replaceChildren(...Array.from({ length }, (_, offset) => this.listItem(start + offset)));
      this.listStart = start;
    }
    this.list.querySelectorAll("button").forEach((button, offset) => {
      button.classList.toggle("done", start + offset <= listedPosition);
      button.ariaCurrent = start + offset === listedPosition ? "step" : null;
    });
    const current = part(this.list, "[aria-current]", HTMLElement);
    this.list.scrollLeft = current.offsetLeft - (this.list.clientWidth - current.offsetWidth) / 2;
  }

  /** @param {number} position */
  listItem(position) {
    const { steps, cycleStart } = this.cursor.run;
    const text = steps[position - 1]?.text ?? "At the start";
    // The slider and the arrow keys reach every step, so Tab passes them by.
    const button = html("button", { title: text, dir: "auto", tabindex: -1 }, text);
    button.addEventListener("click", () => this.jump(position));
    const item = html("li", {}, button);
    item.classList.toggle("in-cycle", position > cycleStart);
    item.classList.toggle("folded", steps[position - 1]?.element === null);
    return item;
  }

  positionInWords() {
    const { run, position, listedPosition, cycleLength } = this.cursor;
    const round = position > run.steps.length ? `, round ${(position - listedPosition) / cycleLength + 1}` : "";
    return `Step ${listedPosition} of ${run.steps.length}${round}`;
  }

  tokensInWords() {
    const counts = [...this.cursor.counts].sort(([a], [b]) => a - b);
    const phrases = counts.slice(0, LISTED_SPOTS).map(([spot, count]) => `${count} ${this.spots[spot].words}`);
    if (counts.length > phrases.length) phrases.push(`and ${counts.length - phrases.length} more`);
    return `Tokens: ${phrases.join(", ") || "none"}`;
  }
}
