/* global part */
/* exported Player */

/**
 * @typedef {{text: string, moves: Move[]}} Step
 * @typedef {{start: [spot: number, count: number][], steps: Step[], cycleStart: number}} Run
 */

const STEP_MILLISECONDS = 900;
/** Of a longer run, the steps are listed a stretch at a time. */
const LISTED_STEPS = 200;
/** A step with more moves than this is not animated. */
const ANIMATED_MOVES = 12;

/** A place in a run. Past its last step, a run with a cycle goes round again. */
class Cursor {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.cycleLength = run.steps.length - run.cycleStart;
    /** How many steps have been taken. */
    this.position = 0;
    /** The tokens on each spot that has any. */
    this.counts = new Map(run.start);
    /** @type {Map<number, number>} How often the run has passed each element. */
    this.visits = new Map();
  }

  get hasNext() {
    return this.cycleLength > 0 || this.position < this.run.steps.length;
  }

  /** The position within the list of steps, however often the cycle was taken. */
  get listedPosition() {
    const pastCycleStart = this.position - this.run.cycleStart;
    return pastCycleStart > 0 ? this.run.cycleStart + 1 + ((pastCycleStart - 1) % this.cycleLength) : this.position;
  }

  /** @returns {Step | undefined} */
  get lastStep() {
    return this.run.steps[this.listedPosition - 1];
  }

  /** @param {number} position */
  seek(position) {
    while (this.position < position && this.hasNext) {
      this.position += 1;
      this.applyLastStep(1);
    }
    while (this.position > Math.max(position, 0)) {
      this.applyLastStep(-1);
      this.position -= 1;
    }
  }

  /** @param {1 | -1} direction */
  applyLastStep(direction) {
    for (const [fired, changes] of this.lastStep?.moves ?? []) {
      addTo(this.visits, fired, direction);
      for (const [spot, delta, edge] of changes) {
        addTo(this.counts, spot, delta * direction);
        if (edge !== null) addTo(this.visits, edge, direction);
      }
    }
  }
}

/** Steps through a run, and keeps the drawing and the controls in line with it. */
class Player {
  /**
   * @param {HTMLElement} root
   * @param {Board} board
   * @param {(box: Box) => void} follow Brings the step that is taken into sight.
   */
  constructor(root, board, follow) {
    this.root = root;
    this.board = board;
    this.follow = follow;
    this.cursor = new Cursor({ start: [], steps: [], cycleStart: 0 });
    this.slider = part(root, "input", HTMLInputElement);
    this.list = part(root, ".steps", HTMLElement);
    /** The position of the first step in the list. */
    this.listStart = -1;
    /** Counts what was shown, so that an animation knows when it is out of date. */
    this.showing = 0;
    this.timer = 0;
    this.slider.addEventListener("input", () => this.jump(this.slider.valueAsNumber));
  }

  /** @param {Run | null | undefined} run It opens at its end, where the fault is. */
  load(run) {
    this.root.hidden = !run;
    this.cursor = new Cursor(run ?? { start: [], steps: [], cycleStart: 0 });
    this.slider.max = String(this.cursor.run.steps.length);
    this.listStart = -1;
    this.pause();
    this.cursor.seek(this.cursor.run.steps.length);
    this.show();
  }

  /** @param {number} position */
  jump(position) {
    this.pause();
    this.advanceTo(position);
  }

  togglePlaying() {
    if (this.timer) return this.pause();
    if (this.cursor.position >= this.cursor.run.steps.length) this.advanceTo(0);
    const tick = () => (this.cursor.hasNext ? this.advanceTo(this.cursor.position + 1) : this.pause());
    this.timer = setInterval(tick, STEP_MILLISECONDS + 200);
    this.button("play").ariaPressed = "true";
    tick();
  }

  pause() {
    clearInterval(this.timer);
    this.timer = 0;
    this.button("play").ariaPressed = "false";
  }

  /** @param {number} position */
  advanceTo(position) {
    const [from, before] = [this.cursor.position, new Map(this.cursor.counts)];
    this.cursor.seek(position);
    this.show();
    const moves = this.cursor.lastStep?.moves ?? [];
    const [spot] = moves.flatMap(([, changes]) => changes).at(-1) ?? this.cursor.run.start[0] ?? [];
    const box = spot === undefined ? undefined : this.board.boxOfSpot(spot);
    if (box) this.follow(box);
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (this.cursor.position === from + 1 && moves.length <= ANIMATED_MOVES && !isCalm) void this.animate(before, moves);
  }

  /**
   * @param {Map<number, number>} counts The tokens before the moves.
   * @param {Move[]} moves
   */
  async animate(counts, moves) {
    const showing = this.showing;
    const milliseconds = Math.min(STEP_MILLISECONDS / (2 * moves.length), 280);
    this.root.ariaBusy = "true";
    for (const [fired, changes] of moves) {
      const [losses, gains] = [-1, 1].map((sign) => changes.filter(([, delta]) => Math.sign(delta) === sign));
      for (const [spot, delta] of losses) addTo(counts, spot, delta);
      for (const travellers of [losses, gains]) {
        this.board.showTokens(counts);
        await this.board.travel(fired, travellers, milliseconds);
        if (this.showing !== showing) return;
      }
      for (const [spot, delta] of gains) addTo(counts, spot, delta);
    }
    this.board.showTokens(counts);
    this.root.ariaBusy = "false";
  }

  show() {
    const { cursor, board } = this;
    this.showing += 1;
    this.root.ariaBusy = "false";
    board.showTokens(cursor.counts);
    board.mark("visited", (element) => cursor.visits.has(element));
    board.raiseVisitedEdges();
    board.mark("current", (element) => element === cursor.lastStep?.moves[0][0]);
    for (const action of ["first", "back"]) this.button(action).ariaDisabled = String(cursor.position === 0);
    this.button("forward").ariaDisabled = String(!cursor.hasNext);
    this.button("last").ariaDisabled = String(cursor.position === cursor.run.steps.length);
    this.slider.valueAsNumber = cursor.listedPosition;
    this.slider.ariaValueText = cursor.lastStep?.text ?? "At the start";
    part(this.root, ".position", HTMLElement).textContent = this.positionInWords();
    const whereabouts = part(this.root, ".whereabouts", HTMLElement);
    whereabouts.textContent = whereabouts.title = this.tokensInWords();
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
    const item = document.createElement("li");
    item.classList.toggle("cycle-start", position === this.cursor.run.cycleStart + 1);
    const button = item.appendChild(document.createElement("button"));
    button.textContent = button.title = this.cursor.run.steps[position - 1]?.text ?? "At the start";
    button.dir = "auto";
    // The slider and the arrow keys reach every step, so Tab passes them by.
    button.tabIndex = -1;
    button.addEventListener("click", () => this.jump(position));
    return item;
  }

  positionInWords() {
    const { run, position, listedPosition, cycleLength } = this.cursor;
    const round = position > run.steps.length ? `, round ${(position - listedPosition) / cycleLength + 1}` : "";
    return `Step ${listedPosition} of ${run.steps.length}${round}`;
  }

  tokensInWords() {
    const counts = [...this.cursor.counts].sort(([a], [b]) => a - b);
    const phrases = counts.slice(0, 20).map(([spot, count]) => `${count} ${this.board.spots[spot].words}`);
    if (counts.length > phrases.length) phrases.push(`and ${counts.length - phrases.length} more`);
    return `Tokens: ${phrases.join(", ") || "none"}`;
  }

  /** @param {string} action */
  button(action) {
    return part(this.root, `[data-action="${action}"]`, HTMLElement);
  }
}

/**
 * @param {Map<number, number>} counts It keeps no zeros.
 * @param {number} key
 * @param {number} delta
 */
function addTo(counts, key, delta) {
  const sum = (counts.get(key) ?? 0) + delta;
  if (sum === 0) counts.delete(key);
  else counts.set(key, sum);
}
