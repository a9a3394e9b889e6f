/* global centreOf, distance */
/* exported Board */

/**
 * @typedef {{id: string, words: string, at: [number, number] | null}} Spot
 * @typedef {[spot: number, delta: number, edge: number | null]} Change
 * @typedef {[fired: number, changes: Change[]]} Move
 */

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/** The drawing as something to put tokens on. */
class Board {
  /**
   * @param {SVGSVGElement | null} svg `null` for a report without a drawing.
   * @param {Spot[]} spots
   */
  constructor(svg, spots) {
    this.spots = spots;
    this.layer = svg?.querySelector(".tokens");
    /** @type {Map<number, SVGGElement>} */
    this.figures = new Map();
    for (const figure of svg?.querySelectorAll("g") ?? []) {
      if (figure.dataset.element) this.figures.set(Number(figure.dataset.element), figure);
    }
  }

  /** @param {Map<number, number>} counts By spot. */
  showTokens(counts) {
    this.layer?.replaceChildren();
    for (const [index, count] of counts) {
      const { id, at } = this.spots[index];
      if (at) this.addToken({ x: at[0], y: at[1] }, count).dataset.id = id;
    }
  }

  /**
   * @param {string} name A class.
   * @param {(element: number) => boolean} applies
   */
  mark(name, applies) {
    for (const [element, figure] of this.figures) figure.classList.toggle(name, applies(element));
  }

  /** Edges share stretches, so those of the run are put on top. */
  raiseVisitedEdges() {
    for (const figure of this.figures.values()) {
      if (figure.matches(".edge.visited")) figure.parentNode?.append(figure);
    }
  }

  /** @param {number} spot */
  boxOfSpot(spot) {
    const { at } = this.spots[spot];
    return at ? { x: at[0], y: at[1], width: 0, height: 0 } : undefined;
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
      const token = this.addToken(way[0], Math.abs(change[1]));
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
    const { at } = this.spots[spot];
    if (!at) return [];
    const rest = { x: at[0], y: at[1] };
    const line = edge === null ? null : this.figures.get(edge)?.querySelector("path");
    if (!line) {
      const figure = this.figures.get(fired);
      // The middle of a frame is far from where control passes through it.
      const via = figure?.classList.contains("node") ? centreOf(figure.getBBox()) : rest;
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
  addToken(at, count) {
    const width = count === 1 ? 16 : 13 + 6 * String(count).length;
    const height = Math.min(width, 19);
    const token = svgElement("g", { transform: `translate(${at.x} ${at.y})`, "data-count": count });
    token.append(svgElement("rect", { class: "token", x: -width / 2, y: -height / 2, width, height, rx: height / 2 }));
    if (count > 1) token.appendChild(svgElement("text", { class: "count", y: 3.9, "font-size": 11 })).append(String(count));
    this.layer?.append(token);
    return token;
  }
}

/**
 * @param {"g" | "rect" | "text"} name
 * @param {Record<string, string | number>} attributes
 */
function svgElement(name, attributes) {
  const element = document.createElementNS(SVG_NAMESPACE, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return element;
}
