// What a finger or the mouse means by a spot on the picture. All points are in pixels.

import { areaOf, between, distance, distanceToSide, encloses, least, sides } from "./geometry.js";

export const FEWEST_POINTS = { lines: 2, zones: 3, ignore: 3 };
const MOST_POINTS = { lines: 64, zones: 64, ignore: 64 };
const REACH = 18;

/** Corners, and the dots from which new ones are dragged. `index` is the corner's, old or new. */
export function handlesOf({ kind, points }) {
  const dots = sides(points, kind !== "lines").flatMap((ends, index) => {
    const fits = points.length < MOST_POINTS[kind] && distance(...ends) > 3 * REACH;
    return fits ? [{ role: "side", index: index + 1, at: between(...ends) }] : [];
  });
  return [...dots, ...points.map((at, index) => ({ role: "corner", index, at }))];
}

/** The inside of a small area is for moving it, though its corners are all within reach. */
export function handleAt(figure, spot) {
  const inside = figure.kind !== "lines" && encloses(figure.points, spot);
  const reach = inside ? Math.min(REACH, Math.sqrt(areaOf(figure.points)) / 4) : REACH;
  const nearest = least(handlesOf(figure), ({ at }) => distance(at, spot));
  return distance(nearest.at, spot) <= reach ? nearest : null;
}

/** A line before an area, and a small area before a large one, so that each can be reached. */
export function figureAt(figures, spot) {
  const gap = ({ kind, points }) => Math.min(...sides(points, kind !== "lines").map((side) => distanceToSide(spot, side)));
  const near = figures.filter((figure) => gap(figure) < 0.75 * REACH);
  const round = figures.filter(({ kind, points }) => kind !== "lines" && encloses(points, spot));
  const tiny = near.filter(({ points }) => areaOf(points) < (2 * REACH) ** 2);
  const lines = near.filter(({ kind }) => kind === "lines");
  return least(lines, gap) ?? least([...round, ...tiny], ({ points }) => areaOf(points)) ?? least(near, gap);
}
