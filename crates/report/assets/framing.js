// Decides which part of a drawing a window shows.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {Point & Size} Box */
/** @typedef {{centre: Point, scale: number}} View */

/** Below this scale the smallest labels fall under 8.5 pixels. */
export const READABLE_SCALE = 0.8;
const LARGEST_FITTED_SCALE = 1.35;
/** Keeps a fault and its label clear of the window's edge. */
const CLEARANCE = 56;

/** @type {(box: Box) => Point} */
export const centreOf = (box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @type {(box: Box, margin: number) => Box} */
export const grown = ({ x, y, width, height }, margin) => ({
  x: x - margin,
  y: y - margin,
  width: width + 2 * margin,
  height: height + 2 * margin,
});

/** @type {(a: Box, b: Box) => Box} */
export const union = (a, b) => {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  return { x, y, width: Math.max(a.x + a.width, b.x + b.width) - x, height: Math.max(a.y + a.height, b.y + b.height) - y };
};

/** @type {(box: Size, frame: Size) => number} */
const scaleToFit = (box, frame) => Math.min(frame.width / box.width, frame.height / box.height) || 1;

/** @type {(whole: Box, frame: Size) => View} */
export const fitted = (whole, frame) => ({ centre: centreOf(whole), scale: Math.min(scaleToFit(whole, frame), LARGEST_FITTED_SCALE) });

/** @type {(view: View, frame: Size) => Box} */
export const seen = ({ centre, scale }, frame) => {
  const [width, height] = [frame.width / scale, frame.height / scale];
  return { x: centre.x - width / 2, y: centre.y - height / 2, width, height };
};

/**
 * The whole drawing if it can be read, and else as many of the boxes as can, the first ones first.
 * @param {Box} whole
 * @param {Size} frame
 * @param {Box[]} boxes
 * @returns {View}
 */
export function presented(whole, frame, boxes) {
  if (boxes.length === 0 || scaleToFit(whole, frame) >= READABLE_SCALE) return fitted(whole, frame);
  const fits = (/** @type {Box} */ box) => scaleToFit(grown(box, CLEARANCE), frame) >= READABLE_SCALE;
  const shown = boxes.reduce((kept, box) => (fits(union(kept, box)) ? union(kept, box) : kept), boxes.find(fits) ?? boxes[0]);
  return around(whole, frame, centreOf(shown), READABLE_SCALE);
}

/**
 * The same view if the box is well in sight, and else one of the same scale that shows it.
 * @param {Box} whole
 * @param {Size} frame
 * @param {View} view
 * @param {Box} box
 */
export function followed(whole, frame, view, box) {
  const [target, { width, height }] = [centreOf(box), seen(view, frame)];
  const isInSight = Math.abs(target.x - view.centre.x) < width * 0.44 && Math.abs(target.y - view.centre.y) < height * 0.44;
  const showsAll = width >= whole.width && height >= whole.height && distance(view.centre, centreOf(whole)) < 1;
  return isInSight || showsAll ? view : around(whole, frame, target, view.scale);
}

/**
 * The view nearest to `centre` that reaches no farther past the drawing than it must.
 * @param {Box} whole
 * @param {Size} frame
 * @param {Point} centre
 * @param {number} scale
 * @returns {View}
 */
function around(whole, frame, centre, scale) {
  const middle = centreOf(whole);
  /** @type {(offset: number, slack: number) => number} */
  const limited = (offset, slack) => Math.sign(offset) * Math.min(Math.abs(offset), Math.max(slack / 2, 0));
  const x = middle.x + limited(centre.x - middle.x, whole.width - frame.width / scale);
  return { centre: { x, y: middle.y + limited(centre.y - middle.y, whole.height - frame.height / scale) }, scale };
}
