// Marks on a bpmn-js canvas, with the classes of the report page's drawing.

import { svg } from "@page/dom.js";
import { type Point, distance } from "@page/framing.js";
import type { Element } from "bpmn-js/lib/model/Types";
import { is } from "bpmn-js/lib/util/ModelUtil";

function shape(element: Element, className: string, margin: number): SVGElement {
  const waypoints: Point[] | undefined = element.waypoints;
  if (waypoints) return svg("polyline", { class: className, points: waypoints.map(({ x, y }) => `${x},${y}`).join(" ") });
  const [x, y, width, height] = [element.x - margin, element.y - margin, element.width + 2 * margin, element.height + 2 * margin];
  if (is(element, "bpmn:Gateway")) {
    return svg("path", { class: className, d: `M${x + width / 2} ${y}l${width / 2} ${height / 2} ${-width / 2} ${height / 2} ${-width / 2} ${-height / 2}z` });
  }
  return svg("rect", { class: className, x, y, width, height, rx: is(element, "bpmn:Event") ? width / 2 : 10 + margin });
}

/** A heavy outline. */
export function accent(element: Element): SVGElement[] {
  const isTinted = !element.waypoints && !element.children?.length;
  return [shape(element, "halo", 4), shape(element, isTinted ? "accent tinted" : "accent", 0)];
}

/** The point at a share of a flow's length. */
export function along(waypoints: Point[], share: number): Point {
  const lengths = waypoints.slice(1).map((to, index) => distance(waypoints[index], to));
  let left = share * lengths.reduce((sum, length) => sum + length, 0);
  for (const [index, length] of lengths.entries()) {
    const [from, to] = waypoints.slice(index, index + 2);
    if (left < length) return { x: from.x + ((to.x - from.x) * left) / length, y: from.y + ((to.y - from.y) * left) / length };
    left -= length;
  }
  return waypoints[0];
}

/** A corner of a node, which has 1 or -1 for each coordinate, or a point beside a flow. */
export function corner(element: Element, right: number, down: number): Point {
  if (element.waypoints) {
    const { x, y } = along(element.waypoints, 0.45 + right * 0.15);
    return { x: x + 11 * right, y: y + 13 * down };
  }
  const reach = is(element, "bpmn:Gateway") || is(element, "bpmn:Event") ? 0.42 : 0.5;
  return { x: element.x + element.width * (0.5 + right * reach), y: element.y + element.height * (0.5 + down * reach) };
}

export function badge(element: Element, number: number): SVGElement {
  const { x, y } = corner(element, -1, -1);
  const square = svg("rect", { class: "badge", x: x - 8.5, y: y - 8.5, width: 17, height: 17, rx: 4 });
  return svg("g", { class: "sign" }, square, svg("text", { class: "count", x, y: y + 3.9, "font-size": 11 }, String(number)));
}

/** A dashed outline with a cross on it. */
export function struckOut(element: Element): SVGElement {
  const { x, y } = element.waypoints ? along(element.waypoints, 0.6) : corner(element, 0, 0);
  return svg("g", { class: "gone error" }, shape(element, "accent", 0), svg("path", { class: "strike", d: `M${x - 7} ${y - 7}l14 14m0-14-14 14` }));
}

/** A quiet ring on the side where a flow is missing. */
export function openEnd(element: Element, side: number): SVGElement {
  return svg("circle", { class: "open-end", cx: element.x + element.width / 2 + side * (element.width / 2 + 11), cy: element.y + element.height / 2, r: 5 });
}
