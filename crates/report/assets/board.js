import { Camera } from "./camera.js";
import { part } from "./dom.js";
import { centreOf } from "./framing.js";
import { Tokens } from "./tokens.js";

/** @import {Box} from "./framing.js" */
/** @import {Spot} from "./tokens.js" */

/**
 * A drawing on which a report is shown. Elements and cards go by their numbers.
 * @typedef {object} Board
 * @property {Tokens} tokens
 * @property {Pick<Camera, "fit" | "follow" | "pan" | "present" | "zoom">} camera
 * @property {(card: number | null) => void} showCard Marks its elements, or draws its repair.
 * @property {(edit: number | null) => void} showEdit Stresses one edit of that repair, or all.
 * @property {(path: Map<number, unknown>, current: number | null) => void} showPath
 * @property {() => Box[]} marks What is marked now, the most telling first.
 * @property {(element: number) => Box | undefined} boxOf
 */

/**
 * joinwise's own drawing. Its first figure is the model, and the others are repairs.
 * @implements {Board}
 */
export class DrawnBoard {
  /**
   * @param {HTMLElement} stage It must be visible, so that it has a size.
   * @param {Spot[]} spots
   */
  constructor(stage, spots) {
    this.pictures = [...stage.querySelectorAll("figure")];
    this.model = this.shown = this.pictures[0];
    /** @type {Map<HTMLElement, Camera>} */
    this.cameras = new Map();
    const groups = [...this.model.querySelectorAll("g")].filter(({ dataset }) => dataset.element);
    /** Several wires of a block can have the same number. */
    this.numbered = groups.map((figure) => /** @type {const} */ ([Number(figure.dataset.element), figure]));
    this.figures = new Map(this.numbered);
    /** @type {([number, number] | null)[]} */
    this.anchors = JSON.parse(this.model.dataset.anchors ?? "[]");
    /** @type {Tokens} */
    this.tokens = new Tokens(part(this.model, ".tokens", SVGGElement), this, spots);
  }

  get camera() {
    const camera = this.cameras.get(this.shown) ?? new Camera(part(this.shown, "svg", SVGSVGElement));
    this.cameras.set(this.shown, camera);
    return camera;
  }

  /** @param {number | null} card */
  showCard(card) {
    this.shown = this.pictures.find(({ dataset }) => dataset.repair === String(card)) ?? this.model;
    for (const picture of this.pictures) picture.hidden = picture !== this.shown;
    for (const marks of this.model.querySelectorAll("[data-marks]")) {
      marks.toggleAttribute("hidden", marks.getAttribute("data-marks") !== String(card));
    }
    this.showEdit(null);
  }

  /** @param {number | null} edit */
  showEdit(edit) {
    this.shown.querySelectorAll(".edit").forEach((marks, index) => marks.classList.toggle("dimmed", edit !== null && edit !== index));
  }

  /**
   * @param {Map<number, unknown>} path
   * @param {number | null} current
   */
  showPath(path, current) {
    for (const [element, figure] of this.numbered) {
      const isNew = !figure.classList.contains("visited") && path.has(element);
      figure.classList.toggle("visited", path.has(element));
      figure.classList.toggle("current", element === current);
      // Edges share stretches, so those of the run are put on top.
      if (isNew && figure.classList.contains("edge")) figure.parentNode?.append(figure);
    }
  }

  /** With nothing marked, it is where the model starts. */
  marks() {
    const marked = [...this.shown.querySelectorAll(".highlights > :not([hidden], .dimmed) .accent")];
    const shapes = marked.length > 0 ? marked : [this.figures.get(Number(this.model.dataset.focus))];
    return shapes.flatMap((shape) => (shape instanceof SVGGraphicsElement ? [shape.getBBox()] : []));
  }

  /** @param {number} element */
  boxOf(element) {
    return this.figures.get(element)?.getBBox();
  }

  /** @param {number} spot */
  anchorOf(spot) {
    const at = this.anchors[spot];
    return at ? { x: at[0], y: at[1] } : undefined;
  }

  /** @param {number} edge */
  lineOf(edge) {
    return this.figures.get(edge)?.querySelector("path");
  }

  /** @param {number} element */
  passageOf(element) {
    const figure = this.figures.get(element);
    // The middle of a frame is far from where control passes through it.
    return figure?.classList.contains("node") ? centreOf(figure.getBBox()) : undefined;
  }
}
