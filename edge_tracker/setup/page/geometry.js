// Points are [x, y] in shares of the picture, as in the config.

const EDGE_PULL = 0.012;

const rounded = (share) => Math.round(share * 1000) / 1000;

/** Inside the picture, and on its edge if nearly there, so that nobody slips round the end of a line. */
export const snapped = (point) => point.map((share) => (share < EDGE_PULL ? 0 : share > 1 - EDGE_PULL ? 1 : rounded(share)));

export const between = ([x0, y0], [x1, y1]) => [(x0 + x1) / 2, (y0 + y1) / 2];

export const rectangle = ([x0, y0], [x1, y1]) => [[x0, y0], [x1, y0], [x1, y1], [x0, y1]];

export const turnedClockwise = ([x, y]) => [rounded(1 - y), x];

/** Moved as one piece, as far as the picture's edges allow. */
export function shifted(points, offset) {
  const allowed = offset.map((step, axis) => {
    const shares = points.map((point) => point[axis]);
    return Math.max(-Math.min(...shares), Math.min(1 - Math.max(...shares), step));
  });
  return points.map((point) => point.map((share, axis) => rounded(share + allowed[axis])));
}
