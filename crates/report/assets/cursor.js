/**
 * @typedef {[spot: number, delta: number, edge: number | null]} Change
 * @typedef {[fired: number, changes: Change[]]} Move
 * @typedef {{text: string, element: number | null, moves: Move[], path: number[]}} Step
 * @typedef {{start: [spot: number, count: number][], steps: Step[], cycleStart: number}} Run
 */

/** A place in a run. Past its last step, a run with a cycle goes round again. */
export class Cursor {
  /** @param {Run} [run] */
  constructor(run = { start: [], steps: [], cycleStart: 0 }) {
    this.run = run;
    this.cycleLength = run.steps.length - run.cycleStart;
    /** How many steps have been taken. */
    this.position = 0;
    /** The tokens on each spot that has any. */
    this.counts = new Map(run.start);
    /** @type {Map<number, number>} How many steps have passed each figure. */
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
    const { moves = [], path = [] } = this.lastStep ?? {};
    for (const figure of path) addTo(this.visits, figure, direction);
    for (const [spot, delta] of moves.flatMap(([, changes]) => changes)) addTo(this.counts, spot, delta * direction);
  }
}

/**
 * @param {Map<number, number>} counts It keeps no zeros.
 * @param {number} key
 * @param {number} delta
 */
export function addTo(counts, key, delta) {
  const sum = (counts.get(key) ?? 0) + delta;
  if (sum === 0) counts.delete(key);
  else counts.set(key, sum);
}
