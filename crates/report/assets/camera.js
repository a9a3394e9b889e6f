import { READABLE_SCALE, centreOf, distance, fitted, followed, presented, seen } from "./framing.js";

/** @import {Box, Point, View} from "./framing.js" */

/** Pans and zooms a drawing by its `viewBox`. */
export class Camera {
  /** @param {SVGSVGElement} canvas */
  constructor(canvas) {
    const { x, y, width, height } = canvas.viewBox.baseVal;
    this.canvas = canvas;
    this.whole = { x, y, width, height };
    this.view = fitted(this.whole, this.frame);
    /** Finds the view again when the window changes. */
    this.aim = () => fitted(this.whole, this.frame);
    /** @type {Map<number, Point>} */
    this.pointers = new Map();
    new ResizeObserver(() => this.frame.width > 0 && this.show(this.aim)).observe(canvas);
    canvas.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    });
    canvas.addEventListener("pointermove", (event) => this.onDrag(event));
    canvas.addEventListener("lostpointercapture", (event) => this.pointers.delete(event.pointerId));
  }

  get frame() {
    return this.canvas.getBoundingClientRect();
  }

  fit() {
    this.show(() => fitted(this.whole, this.frame));
  }

  /** @param {Box[]} boxes The first ones matter most. */
  present(boxes) {
    this.show(() => presented(this.whole, this.frame, boxes));
  }

  /**
   * Pans to a box if it is out of sight.
   * @param {Box} box
   */
  follow(box) {
    const view = followed(this.whole, this.frame, this.view, box);
    if (view !== this.view) this.show(() => view);
  }

  /**
   * @param {number} factor
   * @param {Point} [pivot] The point of the window that stays where it is.
   */
  zoom(factor, pivot) {
    const least = Math.min(fitted(this.whole, this.frame).scale, 1) / 2;
    const { centre, scale: before } = this.view;
    const scale = Math.min(Math.max(before * factor, least), 6);
    const middle = centreOf(this.frame);
    const { x, y } = pivot ?? middle;
    const shift = 1 / before - 1 / scale;
    const view = { centre: { x: centre.x + (x - middle.x) * shift, y: centre.y + (y - middle.y) * shift }, scale };
    this.show(() => view);
  }

  /**
   * In pixels of the window.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    const { centre, scale } = this.view;
    this.show(() => ({ centre: { x: centre.x + right / scale, y: centre.y + down / scale }, scale }));
  }

  /** @param {WheelEvent} event */
  onWheel(event) {
    // In a frame, as in a notebook, the bare wheel belongs to the document around it.
    if (window !== top && !event.ctrlKey) return;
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

  /** @param {() => View} aim */
  show(aim) {
    this.aim = aim;
    this.view = aim();
    const { x, y, width, height } = seen(this.view, this.frame);
    this.canvas.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
    // Tokens and marks grow by this, so that they keep a least size on screen.
    const boost = Math.max(READABLE_SCALE / this.view.scale, 1);
    this.canvas.style.setProperty("--boost", String(boost));
    this.canvas.classList.toggle("far", boost > 2);
  }
}
