import { DrawnBoard } from "./board.js";
import { html, part, tool } from "./dom.js";
import { legend } from "./legend.js";
import { Player } from "./player.js";

/** @import {Board} from "./board.js" */
/** @import {Run} from "./cursor.js" */
/** @import {Spot} from "./tokens.js" */

/**
 * `first` is the card that the report opens with.
 * @typedef {{title: string, tone: string, isRepair: boolean, elements: number[], run: Run | null}} Card
 * @typedef {{first: number | null, spots: Spot[], cards: Card[]}} ReportData
 */

const ZOOM_STEP = 1.3;
const KEYS = "← → step, P plays, + − 0 zoom, Shift and an arrow pan.";
/** @type {Record<string, [number, number] | undefined>} */
const PAN_OF_KEY = { ArrowLeft: [-80, 0], ArrowRight: [80, 0], ArrowUp: [0, -80], ArrowDown: [0, 80] };

/**
 * The buttons that zoom a drawing.
 * @param {() => Pick<Board["camera"], "fit" | "zoom">} camera
 */
export function zoomTools(camera) {
  return html(
    "div",
    { class: "zoom" },
    tool("Zoom in (+)", "M3 8h10M8 3v10", () => camera().zoom(ZOOM_STEP)),
    tool("Zoom out (-)", "M3 8h10", () => camera().zoom(1 / ZOOM_STEP)),
    tool("Show everything (0)", "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4", () => camera().fit()),
  );
}

/** One report: its cards, its drawing and its player. Nothing is chosen at first. */
export class ReportView {
  /**
   * @param {HTMLElement} root It holds the report's markup, and must be visible.
   * @param {(data: ReportData) => Board} [ownBoard] For a report whose markup has no drawing.
   */
  constructor(root, ownBoard) {
    this.root = root;
    this.panel = part(root, "aside", HTMLElement);
    /** @type {ReportData} */
    this.data = JSON.parse(part(root, "script", HTMLScriptElement).text);
    const stage = root.querySelector(".stage");
    const drawn = stage instanceof HTMLElement ? new DrawnBoard(stage, this.data.spots) : undefined;
    if (drawn) stage?.append(zoomTools(() => drawn.camera), legend(KEYS));
    /** @type {Board | undefined} */
    this.board = ownBoard?.(this.data) ?? drawn;
    this.player = new Player(this.board, this.data.spots);
    this.player.root.hidden = true;
    this.panel.before(this.player.root);
    /** @type {number | null} */
    this.chosen = null;
    this.panel.addEventListener("click", (event) => this.onClick(event));
  }

  /** @param {number | null} number A card, or none. */
  choose(number) {
    this.chosen = number;
    for (const card of this.panel.querySelectorAll(".card[data-card]")) {
      const isChosen = card.getAttribute("data-card") === String(number);
      card.classList.toggle("chosen", isChosen);
      part(card, ".summary", HTMLElement).ariaExpanded = String(isChosen);
    }
    this.pressEdit(null);
    this.board?.showCard(number);
    this.player.load(number === null ? null : this.data.cards[number].run);
  }

  /** @param {HTMLElement | null} pressed */
  pressEdit(pressed) {
    for (const button of this.panel.querySelectorAll("[data-edit]")) button.ariaPressed = String(button === pressed);
  }

  /** @param {MouseEvent} event */
  onClick({ target }) {
    const { board } = this;
    const button = target instanceof Element ? target.closest("button") : null;
    if (!button) return;
    const { choose, show, edit } = button.dataset;
    if (choose) {
      this.choose(Number(choose));
      button.scrollIntoView({ block: "nearest" });
    }
    if (edit) {
      const isChosen = button.ariaPressed !== "true";
      this.pressEdit(isChosen ? button : null);
      board?.showEdit(isChosen ? Number(edit) : null);
    }
    const box = show ? board?.boxOf(Number(show)) : edit && board?.marks()[0];
    if (box) board?.camera.follow(box);
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether the key means something here.
   */
  onKey({ key, shiftKey, target }) {
    const { player, board } = this;
    const isVertical = key === "ArrowUp" || key === "ArrowDown";
    const pan = PAN_OF_KEY[key];
    if (pan && (shiftKey || (target instanceof SVGSVGElement && (isVertical || player.root.hidden)))) {
      board?.camera.pan(...pan);
      return true;
    }
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      arrowleft: () => player.step(-1),
      arrowright: () => player.step(1),
      home: () => player.jump(0),
      end: () => player.jumpToEnd(),
      p: () => player.togglePlaying(),
      "+": () => board?.camera.zoom(ZOOM_STEP),
      "=": () => board?.camera.zoom(ZOOM_STEP),
      "-": () => board?.camera.zoom(1 / ZOOM_STEP),
      0: () => board?.camera.fit(),
    };
    const action = actions[key.toLowerCase()];
    action?.();
    return action !== undefined;
  }
}
