/* exported Camera */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** Below this scale labels cannot be read, so a large drawing opens on its fault instead. */
const READABLE_SCALE = 0.62;
const LARGEST_FITTED_SCALE = 1.35;
/** Keeps a fault and its label clear of the edge, and of the buttons there. */
const MARGIN = 110;

/** Pans and zooms a drawing by its `viewBox`. */
class Camera {
  /** @param {SVGSVGElement} svg */
  constructor(svg) {
    const { x, y, width, height } = svg.viewBox.baseVal;
    this.svg = svg;
    this.whole = { x, y, width, height };
    this.centre = centreOf(this.whole);
    this.scale = 1;
    /** Whether to fit the drawing again when the window changes. */
    this.isFitted = true;
    /** @type {Map<number, Point>} */
    this.pointers = new Map();
    this.fit();
    new ResizeObserver(() => (this.isFitted ? this.fit() : this.apply())).observe(svg);
    svg.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    svg.addEventListener("pointerdown", (event) => {
      svg.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    });
    svg.addEventListener("pointermove", (event) => this.onDrag(event));
    svg.addEventListener("lostpointercapture", (event) => this.pointers.delete(event.pointerId));
  }

  fit() {
    this.moveTo(centreOf(this.whole), Math.min(this.scaleToFit(this.whole), LARGEST_FITTED_SCALE));
    this.isFitted = true;
  }

  /**
   * Shows the whole drawing if it can be read, and else as many of the boxes as can, the first
   * ones first.
   * @param {Box[]} boxes
   */
  present(boxes) {
    if (boxes.length === 0 || this.scaleToFit(this.whole) >= READABLE_SCALE) return this.fit();
    const shown = boxes.reduce((kept, box) => {
      const both = union(kept, box);
      return this.scaleToFit(grown(both, MARGIN)) >= READABLE_SCALE ? both : kept;
    });
    const scale = Math.min(this.scaleToFit(grown(shown, MARGIN)), 0.9);
    this.moveTo(this.withoutEmptyMargin(centreOf(shown), scale), scale);
  }

  /**
   * Pans to a box if it is out of sight.
   * @param {Box} box
   */
  follow(box) {
    const [target, view] = [centreOf(box), this.svg.viewBox.baseVal];
    const isInSight =
      Math.abs(target.x - this.centre.x) < view.width * 0.44 &&
      Math.abs(target.y - this.centre.y) < view.height * 0.44;
    if (!isInSight && !this.isFitted) this.moveTo(this.withoutEmptyMargin(target, this.scale), this.scale);
  }

  /**
   * @param {number} factor
   * @param {Point} [pivot] The point of the window that stays where it is.
   */
  zoom(factor, pivot) {
    const least = Math.min(this.scaleToFit(this.whole), 1) / 2;
    const scale = Math.min(Math.max(this.scale * factor, least), 6);
    const middle = centreOf(this.svg.getBoundingClientRect());
    const { x, y } = pivot ?? middle;
    const shift = 1 / this.scale - 1 / scale;
    this.moveTo({ x: this.centre.x + (x - middle.x) * shift, y: this.centre.y + (y - middle.y) * shift }, scale);
  }

  /**
   * In pixels of the window.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.moveTo({ x: this.centre.x + right / this.scale, y: this.centre.y + down / this.scale }, this.scale);
  }

  /** @param {WheelEvent} event */
  onWheel(event) {
    event.preventDefault();
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) return this.pan(event.deltaX, 0);
    // A pinch on a touchpad arrives as small turns of the wheel with the control key.
    const turn = Math.max(-120, Math.min(event.deltaY * (event.ctrlKey ? 5 : 1), 120));
    this.zoom(Math.exp(-turn / 500), { x: event.clientX, y: event.clientY });
  }

  /** @param {PointerEvent} event */
  onDrag(event) {
    const before = this.pointers.get(event.pointerId);
    if (!before) return;
    const now = { x: event.clientX, y: event.clientY };
    const otherFinger = [...this.pointers.values()].find((pointer) => pointer !== before);
    this.pointers.set(event.pointerId, now);
    if (otherFinger) this.zoom(distance(now, otherFinger) / (distance(before, otherFinger) || 1), otherFinger);
    else this.pan(before.x - now.x, before.y - now.y);
  }

  /** @param {Box} box */
  scaleToFit(box) {
    return Math.min(this.svg.clientWidth / box.width, this.svg.clientHeight / box.height) || 1;
  }

  /**
   * The nearest centre from which the view reaches no farther past the drawing than it must.
   * @param {Point} centre
   * @param {number} scale
   */
  withoutEmptyMargin(centre, scale) {
    const middle = centreOf(this.whole);
    /** @type {(offset: number, slack: number) => number} */
    const limited = (offset, slack) => Math.sign(offset) * Math.min(Math.abs(offset), Math.max(slack / 2, 0));
    return {
      x: middle.x + limited(centre.x - middle.x, this.whole.width - this.svg.clientWidth / scale),
      y: middle.y + limited(centre.y - middle.y, this.whole.height - this.svg.clientHeight / scale),
    };
  }

  /**
   * @param {Point} centre
   * @param {number} scale
   */
  moveTo(centre, scale) {
    this.centre = centre;
    this.scale = scale;
    this.isFitted = false;
    this.apply();
  }

  apply() {
    const [width, height] = [this.svg.clientWidth / this.scale, this.svg.clientHeight / this.scale];
    this.svg.setAttribute("viewBox", `${this.centre.x - width / 2} ${this.centre.y - height / 2} ${width} ${height}`);
  }
}

/** @type {(box: Box) => Point} */
const centreOf = (box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @type {(box: Box, margin: number) => Box} */
const grown = ({ x, y, width, height }, margin) => ({
  x: x - margin,
  y: y - margin,
  width: width + 2 * margin,
  height: height + 2 * margin,
});

/** @type {(a: Box, b: Box) => Box} */
const union = (a, b) => {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  return { x, y, width: Math.max(a.x + a.width, b.x + b.width) - x, height: Math.max(a.y + a.height, b.y + b.height) - y };
};
