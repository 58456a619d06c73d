// Points are [x, y]: in shares of the picture, as in the config, or in pixels where it says so.

const EDGE_PULL = 0.012;

const rounded = (share, steps = 1000) => Math.round(share * steps) / steps;

export const clamped = (value, least, most) => Math.max(least, Math.min(most, value));

/** Inside the picture, and on its edge if nearly there, so that nobody slips round the end of a line. */
export const snapped = (point) => point.map((share) => (share < EDGE_PULL ? 0 : share > 1 - EDGE_PULL ? 1 : rounded(share)));

export const between = ([x0, y0], [x1, y1]) => [(x0 + x1) / 2, (y0 + y1) / 2];

export const distance = ([x0, y0], [x1, y1]) => Math.hypot(x1 - x0, y1 - y0);

export const rectangle = ([x0, y0], [x1, y1]) => [[x0, y0], [x1, y0], [x1, y1], [x0, y1]];

/** The item for which `measure` is least. */
export const least = (items, measure) => [...items].sort((a, b) => measure(a) - measure(b))[0];

/** Where points lie once the picture has turned clockwise. */
export function turned(points, degrees) {
  return degrees % 360 ? turned(points.map(([x, y]) => [rounded(1 - y, 1e9), x]), (degrees + 270) % 360) : points;
}

/** Moved as one piece, as far as the picture's edges allow. */
export function shifted(points, offset) {
  const allowed = offset.map((step, axis) => {
    const shares = points.map((point) => point[axis]);
    return clamped(step, -Math.min(...shares), 1 - Math.max(...shares));
  });
  return points.map((point) => point.map((share, axis) => rounded(share + allowed[axis])));
}

/** Each as its two ends. */
export function sides(points, closed) {
  const all = points.map((point, index) => [point, points[(index + 1) % points.length]]);
  return closed ? all : all.slice(0, -1);
}

export function distanceToSide([x, y], [[x0, y0], [x1, y1]]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const along = clamped(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return distance([x, y], [x0 + along * dx, y0 + along * dy]);
}

export function encloses(points, [x, y]) {
  const passed = ([[x0, y0], [x1, y1]]) => y0 > y !== y1 > y && x < x0 + ((x1 - x0) * (y - y0)) / (y1 - y0);
  return sides(points, true).filter(passed).length % 2 === 1;
}

export function areaOf(points) {
  return Math.abs(sides(points, true).reduce((sum, [[x0, y0], [x1, y1]]) => sum + x0 * y1 - x1 * y0, 0)) / 2;
}
