// Drawing and dragging on the picture, by mouse, finger or keyboard.

import { area, element, handle, line, underlayLabels } from "./figures.js";
import { between, rectangle, shifted, snapped } from "./geometry.js";

const TAP_PIXELS = 8;
const DOUBLE_TAP_MS = 400;
const NUDGES = { ArrowLeft: [-0.005, 0], ArrowRight: [0.005, 0], ArrowUp: [0, -0.005], ArrowDown: [0, 0.005] };

export class Sketch {
  /** The kind that is being drawn, if any, and the corners placed so far. */
  tool = null;
  corners = [];
  chosen = null;
  #pointer = null;
  #press = null;
  #lastTap = {};

  /** `owner` has markings(), caption(marking), add(kind, points), remove(marking), changed() and refresh(). */
  constructor(svg, owner) {
    this.svg = svg;
    this.owner = owner;
    svg.addEventListener("pointerdown", (event) => event.isPrimary && event.button === 0 && this.#down(event));
    svg.addEventListener("pointermove", (event) => event.isPrimary && this.#move(event));
    svg.addEventListener("pointerup", (event) => event.isPrimary && this.#press && this.#up(event));
    svg.addEventListener("pointercancel", () => this.#cancel());
    svg.addEventListener("keydown", (event) => this.#key(event));
    new ResizeObserver(() => this.draw()).observe(svg);
  }

  use(tool) {
    [this.tool, this.corners, this.chosen, this.#pointer, this.#press] = [tool, [], null, null, null];
    this.svg.classList.toggle("drawing", tool !== null);
    this.svg.focus({ preventScroll: true });
    this.owner.refresh();
  }

  complete(points = this.corners) {
    const kind = this.tool;
    if (points.length < (kind === "lines" ? 2 : 3)) return;
    this.use(null);
    this.owner.add(kind, points);
  }

  draw() {
    const markings = this.owner.markings();
    // Lines lie above areas, and the chosen one above all, so that each can be reached.
    const rank = (marking) => (marking === this.chosen ? 2 : Number(marking.kind === "lines"));
    const figures = [...markings].sort((a, b) => rank(a) - rank(b)).map((marking) => {
      const parts = this.#figure(marking.kind, marking.points, this.owner.caption(marking));
      if (marking === this.chosen) parts.push(...this.#handles(marking));
      return element("g", { class: marking.kind, "data-marking": markings.indexOf(marking) }, ...parts);
    });
    if (this.tool) figures.push(this.#unfinished());
    this.svg.replaceChildren(...figures);
    underlayLabels(this.svg);
  }

  get #size() {
    const { width, height } = this.svg.getBoundingClientRect();
    return [width, height];
  }

  #pixels(points) {
    const [width, height] = this.#size;
    return points.map(([x, y]) => [x * width, y * height]);
  }

  #near(first, second, pixels = TAP_PIXELS) {
    const [[x0, y0], [x1, y1]] = this.#pixels([first, second]);
    return Math.hypot(x1 - x0, y1 - y0) < pixels;
  }

  #figure(kind, points, caption) {
    return (kind === "lines" ? line : area)(this.#pixels(points), caption, this.#size);
  }

  #handles({ kind, points }) {
    const corners = this.#pixels(points);
    const sides = kind === "lines" ? [] : corners.map((corner, index) => between(corner, corners.at(index - 1)));
    return [...sides.map((at, index) => handle(at, "side", index)), ...corners.map((at, index) => handle(at, "corner", index))];
  }

  #unfinished() {
    const points = this.#dragged() ?? [...this.corners, ...(this.#pointer ? [this.#pointer] : [])];
    const outline = points.length > 1 ? this.#figure(this.tool, points, "") : [];
    const dots = this.#pixels(this.corners).map((at, index) => handle(at, "corner", index));
    return element("g", { class: this.tool }, ...outline, ...dots);
  }

  /** The whole line or rectangle, if the first press has become a drag. */
  #dragged() {
    if (!this.#press || this.corners.length || this.#near(this.#press.at, this.#pointer, 2 * TAP_PIXELS)) return null;
    const ends = [snapped(this.#press.at), this.#pointer];
    return this.tool === "lines" ? ends : rectangle(...ends);
  }

  #place(event) {
    const { left, top, width, height } = this.svg.getBoundingClientRect();
    return [(event.clientX - left) / width, (event.clientY - top) / height];
  }

  #down(event) {
    const index = (role) => event.target.closest(`[data-${role}]`)?.dataset[role];
    this.svg.setPointerCapture(event.pointerId);
    this.#press = { at: this.#place(event), corner: index("corner"), side: index("side") };
    this.#pointer = snapped(this.#press.at);
    if (!this.tool) {
      this.chosen = this.owner.markings()[index("marking")] ?? null;
      this.#press.points = this.chosen?.points;
    }
    this.owner.refresh();
  }

  #move(event) {
    const [press, place] = [this.#press, this.#place(event)];
    this.#pointer = snapped(place);
    if (press?.points && this.chosen && (press.moved ||= !this.#near(press.at, place, TAP_PIXELS / 2))) {
      const points = [...press.points];
      if (press.corner) points[press.corner] = this.#pointer;
      if (press.side) points.splice(press.side, 0, this.#pointer);
      const offset = place.map((share, axis) => share - press.at[axis]);
      this.chosen.points = press.corner || press.side ? points : shifted(points, offset);
    }
    if (press || this.tool) this.draw();
  }

  #up(event) {
    const [press, dragged] = [this.#press, this.tool && this.#dragged()];
    this.#press = null;
    if (dragged) this.complete(dragged);
    else if (this.tool) this.#addCorner(this.#pointer);
    else if (press.moved) this.owner.changed();
    else if (press.corner) this.#tapCorner(press.corner, event.timeStamp);
  }

  #cancel() {
    if (this.#press?.moved) this.owner.changed();
    this.#press = null;
  }

  #addCorner(point) {
    const ends = this.corners.length ? [this.corners[0], this.corners.at(-1)] : [];
    const closes = ends.some((end) => this.#near(end, point, 2 * TAP_PIXELS));
    if (!closes) this.corners.push(point);
    if (closes || this.tool === "lines") this.complete();
    this.owner.refresh();
  }

  #tapCorner(corner, time) {
    const again = this.#lastTap.corner === corner && time - this.#lastTap.time < DOUBLE_TAP_MS;
    this.#lastTap = again ? {} : { corner, time };
    if (again && this.chosen.points.length > 3) {
      this.chosen.points.splice(corner, 1);
      this.owner.changed();
    }
  }

  #key(event) {
    if (event.key === "Escape") this.use(null);
    else if (event.key === "Enter") this.complete();
    else if (this.chosen && ["Delete", "Backspace"].includes(event.key)) this.owner.remove(this.chosen);
    else if (this.chosen && event.key in NUDGES) {
      this.chosen.points = shifted(this.chosen.points, NUDGES[event.key]);
      this.owner.changed();
    } else return;
    event.preventDefault();
  }
}
