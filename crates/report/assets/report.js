/* global Board, Camera, Player, part */
/* exported ReportView */

/**
 * `runs` has one entry for each card, and `first` is the card that the report opens with.
 * @typedef {{first: number | null, spots: Spot[], runs: (Run | null)[]}} ReportData
 */

/** @type {Record<string, string | undefined>} */
const ACTION_OF_KEY = {
  ArrowLeft: "back",
  ArrowRight: "forward",
  Home: "first",
  End: "last",
  p: "play",
  "+": "zoom-in",
  "=": "zoom-in",
  "-": "zoom-out",
  0: "fit",
};

/** @type {Record<string, [number, number] | undefined>} */
const PAN_OF_KEY = { ArrowLeft: [-80, 0], ArrowRight: [80, 0], ArrowUp: [0, -80], ArrowDown: [0, 80] };

/** One report: its cards, its drawing and its player. */
class ReportView {
  /** @param {HTMLElement} root It must be visible, so that its drawing has a size. */
  constructor(root) {
    const svg = /** @type {SVGSVGElement | null} */ (root.querySelector("svg.drawing"));
    this.root = root;
    /** @type {ReportData} */
    this.data = JSON.parse(part(root, "script", HTMLScriptElement).text);
    this.camera = svg && new Camera(svg);
    this.board = new Board(svg, this.data.spots);
    this.player = new Player(part(root, ".player", HTMLElement), this.board, (box) => this.camera?.follow(box));
    /** @type {number | null} */
    this.chosen = null;
    root.addEventListener("click", (event) => this.onClick(event));
    this.choose(this.data.first);
  }

  /** @param {number | null} number A card, or none. */
  choose(number) {
    this.chosen = number;
    for (const card of this.root.querySelectorAll("[data-card]")) {
      const isChosen = card.getAttribute("data-card") === String(number);
      if (card instanceof SVGElement) card.toggleAttribute("hidden", !isChosen);
      card.classList.toggle("chosen", isChosen);
      card.querySelector(".summary")?.setAttribute("aria-expanded", String(isChosen));
    }
    this.player.load(number === null ? null : this.data.runs[number]);
    const highlighted = [...this.root.querySelectorAll(".highlights .chosen .accent")];
    const boxes = highlighted.flatMap((shape) => (shape instanceof SVGGraphicsElement ? [shape.getBBox()] : []));
    const tokens = [...this.player.cursor.counts.keys()].flatMap((spot) => this.board.boxOfSpot(spot) ?? []);
    this.camera?.present([...boxes, ...tokens]);
  }

  /** @param {MouseEvent} event */
  onClick({ target }) {
    const button = target instanceof Element ? target.closest("button") : null;
    const { action, choose, show } = button?.dataset ?? {};
    if (action) this.act(action);
    if (choose) this.choose(Number(choose) === this.chosen ? null : Number(choose));
    const figure = show && this.board.figures.get(Number(show));
    if (figure) this.camera?.present([figure.getBBox()]);
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether the key means something here.
   */
  onKey({ key, shiftKey, target }) {
    const isOnDrawing = target === this.camera?.svg;
    const isVertical = key === "ArrowUp" || key === "ArrowDown";
    const pan = PAN_OF_KEY[key];
    if (pan && (shiftKey || (isOnDrawing && (isVertical || this.player.root.hidden)))) {
      this.camera?.pan(...pan);
      return true;
    }
    const action = ACTION_OF_KEY[key];
    if (action) this.act(action);
    return action !== undefined;
  }

  /** @param {string} action */
  act(action) {
    const { player, camera } = this;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      first: () => player.jump(0),
      back: () => player.jump(player.cursor.position - 1),
      forward: () => player.jump(player.cursor.position + 1),
      last: () => player.jump(player.cursor.run.steps.length),
      play: () => player.togglePlaying(),
      "zoom-in": () => camera?.zoom(1.3),
      "zoom-out": () => camera?.zoom(1 / 1.3),
      fit: () => camera?.fit(),
    };
    actions[action]?.();
  }
}
