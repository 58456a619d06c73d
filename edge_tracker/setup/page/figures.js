// Lines and areas as SVG, from points in pixels. Names only ever go into text nodes.

import { areaOf, between, distance, least, sides } from "./geometry.js";
import { Labels } from "./labels.js";

const ARROW = 34;
const SMALL_SIDE = 60; // a label would hide such an area

function element(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** The point so far inwards of a line's longest side, and so far along it, from its middle. */
function beside(points, inwards, along = 0) {
  const ends = least(sides(points, false), (side) => -distance(...side));
  const [dx, dy] = [0, 1].map((axis) => (ends[1][axis] - ends[0][axis]) / (distance(...ends) || 1));
  const [x, y] = between(...ends);
  return [x - dy * inwards + dx * along, y + dx * inwards + dy * along];
}

function outline({ kind, points }) {
  if (kind !== "lines") return [element("polygon", { class: "area", points })];
  const at = (...offset) => beside(points, ...offset);
  return [
    element("polyline", { class: "stroke", points }),
    element("polyline", { class: "stroke", points: [at(0), at(ARROW - 8)] }),
    element("polygon", { class: "arrow", points: [at(ARROW), at(ARROW - 10, 6), at(ARROW - 10, -6)] }),
  ];
}

function label(placed) {
  if (!placed) return [];
  const { text, at: [x, y], size: [width, height] } = placed;
  return [element("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 6 }), element("text", { x, y }, text)];
}

const centre = (points) => [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);

/** Those that come first get the best places for their labels, and lie on top. */
export function drawn(figures, size) {
  const labels = new Labels(size);
  const group = ({ kind, fault }, parts) => element("g", { class: fault ? "faulty" : kind }, ...parts);
  const dot = ({ role, at: [cx, cy] }) => element("circle", { cx, cy, r: role === "corner" ? 6 : 3, class: role });
  const lines = figures.filter(({ kind, points }) => kind === "lines" && points.length > 1);
  const areas = figures.filter(({ kind }) => kind !== "lines");
  const arrows = lines.flatMap(({ points }) => [2, 16, ARROW - 4].map((inwards) => beside(points, inwards)));
  const smallAreas = areas.flatMap(({ points }) => (areaOf(points) < SMALL_SIDE ** 2 ? points : []));
  const handles = figures.flatMap((figure) => figure.handles.map(({ at }) => at));
  for (const at of [...arrows, ...smallAreas, ...handles]) labels.keepClear(at, [14, 14]);
  const ways = lines.map((line) => group(line, label(labels.place("in", "", beside(line.points, ARROW + 17)))));
  const captions = [...lines, ...areas].filter(({ name }) => name).map((figure) => {
    const wish = figure.kind === "lines" ? beside(figure.points, -20) : centre(figure.points);
    return group(figure, label(labels.place(figure.name, figure.tally && `: ${figure.tally}`, wish)));
  });
  const outlines = [...lines, ...areas].reverse().map((figure) => group(figure, outline(figure)));
  return [...outlines, ...ways, ...captions, ...figures.map((figure) => group(figure, figure.handles.map(dot)))];
}
