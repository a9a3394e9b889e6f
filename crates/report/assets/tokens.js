import { svg } from "./dom.js";
import { distance } from "./framing.js";

/** @import {Point} from "./framing.js" */
/** @import {Change} from "./cursor.js" */

/**
 * Where a drawing has things, if it has them.
 * @typedef {object} Ground
 * @property {(spot: number) => Point | undefined} anchorOf
 * @property {(edge: number) => SVGGeometryElement | null | undefined} lineOf
 * @property {(element: number) => Point | undefined} passageOf Where control passes through a node.
 */

/** @typedef {{id: string, words: string}} Spot */

/** The tokens on a drawing, at rest or on their way. */
export class Tokens {
  /**
   * @param {Element} layer
   * @param {Ground} ground
   * @param {Spot[]} spots
   */
  constructor(layer, ground, spots) {
    this.layer = layer;
    this.ground = ground;
    this.spots = spots;
    /** @type {Map<number, number>} */
    this.counts = new Map();
  }

  /** For when the ground has changed. */
  redraw() {
    this.show(this.counts);
  }

  /** @param {Map<number, number>} counts By spot. */
  show(counts) {
    this.counts = counts;
    this.layer.replaceChildren();
    for (const [spot, count] of counts) {
      const at = this.ground.anchorOf(spot);
      if (at) this.add(at, count).dataset.id = this.spots[spot].id;
    }
  }

  /**
   * The boxes, of no size, at which these spots are drawn.
   * @param {Iterable<number>} spots
   */
  boxesOf(spots) {
    const anchors = [...spots].flatMap((spot) => this.ground.anchorOf(spot) ?? []);
    return anchors.map(({ x, y }) => ({ x, y, width: 0, height: 0 }));
  }

  /**
   * Sends tokens from their spots to the element that fires, or from there to their spots.
   * @param {number} fired
   * @param {Change[]} changes
   * @param {number} milliseconds
   */
  async travel(fired, changes, milliseconds) {
    const journeys = changes.map(async (change) => {
      const way = this.wayOf(fired, change);
      if (way.length < 2) return;
      const frames = way.map(({ x, y }) => ({ transform: `translate(${x}px, ${y}px)` }));
      const token = this.add(way[0], Math.abs(change[1]));
      await token.animate(frames, { duration: milliseconds, fill: "forwards" }).finished;
    });
    await Promise.all(journeys);
  }

  /**
   * @param {number} fired
   * @param {Change} change
   * @returns {Point[]}
   */
  wayOf(fired, [spot, delta, edge]) {
    const rest = this.ground.anchorOf(spot);
    if (!rest) return [];
    const line = edge === null ? null : this.ground.lineOf(edge);
    if (!line) {
      const via = this.ground.passageOf(fired) ?? rest;
      return delta < 0 ? [rest, via] : [via, rest];
    }
    const samples = Array.from({ length: 21 }, (_, index) => line.getPointAtLength((line.getTotalLength() * index) / 20));
    const distances = samples.map((sample) => distance(sample, rest));
    const nearest = distances.indexOf(Math.min(...distances));
    return delta < 0 ? [rest, ...samples.slice(nearest + 1)] : [...samples.slice(0, nearest), rest];
  }

  /**
   * @param {Point} at
   * @param {number} count
   */
  add(at, count) {
    const width = count === 1 ? 16 : 13 + 6 * String(count).length;
    const height = Math.min(width, 19);
    const sign = svg("g", { class: "sign" }, svg("rect", { class: "token", x: -width / 2, y: -height / 2, width, height, rx: height / 2 }));
    if (count > 1) sign.append(svg("text", { class: "count", y: 3.9, "font-size": 11 }, String(count)));
    return this.layer.appendChild(svg("g", { transform: `translate(${at.x} ${at.y})`, "data-count": count }, sign));
  }
}
