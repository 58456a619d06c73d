// Lines and areas as SVG, from points in pixels. Names only ever go into text nodes.

import { between } from "./geometry.js";

const ARROW = 34;

export function element(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function label(text, [x, y], [width, height]) {
  const half = Math.min(3.6 * text.length + 9, width / 2);
  const inside = { x: Math.max(half, Math.min(width - half, x)), y: Math.max(12, Math.min(height - 12, y)) };
  return element("text", inside, text);
}

export function line(points, caption, size) {
  const [[x0, y0], [x1, y1]] = points;
  const length = Math.hypot(x1 - x0, y1 - y0) || 1;
  const [dx, dy] = [(x1 - x0) / length, (y1 - y0) / length];
  const [x, y] = between(...points);
  const at = (inwards, along = 0) => [x - dy * inwards + dx * along, y + dx * inwards + dy * along];
  return [
    element("polyline", { class: "grip", points }),
    element("polyline", { class: "stroke", points }),
    element("polyline", { class: "stroke", points: [at(0), at(ARROW - 8)] }),
    element("polygon", { class: "arrow", points: [at(ARROW), at(ARROW - 10, 6), at(ARROW - 10, -6)] }),
    label("in", at(ARROW + 17), size),
    label(caption, at(-20 - Math.abs(dy) * 3.1 * caption.length), size),
  ];
}

export function area(points, caption, size) {
  const centre = [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  return [element("polygon", { class: "area", points }), label(caption, centre, size)];
}

/** Text can only be measured once it is on the page. */
export function underlayLabels(svg) {
  const measured = [...svg.querySelectorAll("text")].map((text) => [text, text.getBBox()]);
  for (const [text, { x, y, width, height }] of measured.filter(([, box]) => box.width)) {
    text.before(element("rect", { x: x - 7, y: y - 3, width: width + 14, height: height + 6, rx: 6 }));
  }
}

/** A dot with a finger's room round it. */
export function handle([cx, cy], role, index) {
  const dot = element("circle", { cx, cy, r: role === "corner" ? 6 : 3, class: role });
  return element("g", { [`data-${role}`]: index }, element("circle", { cx, cy, r: 3, class: "grip" }), dot);
}
