// Drawing and dragging on the picture, by mouse, finger or keyboard.

import { drawn } from "./figures.js";
import { distance, rectangle, shifted, snapped } from "./geometry.js";
import { FEWEST_POINTS, figureAt, handleAt, handlesOf } from "./picking.js";

const TAP_PIXELS = 8;
const DOUBLE_TAP_MS = 400;
const NUDGES = { ArrowLeft: [-0.005, 0], ArrowRight: [0.005, 0], ArrowUp: [0, -0.005], ArrowDown: [0, 0.005] };

export class Sketch {
  /** The kind that is being drawn, if any, and the corners placed so far. */
  tool = null;
  corners = [];
  /** A marking's id. */
  chosen = null;
  #pointer = null;
  #press = null;
  #lastTap = {};

  /** `owner` has figures(), add(kind, points), reshape(id, points), remove(id), commit() and refresh(). */
  constructor(svg, owner) {
    this.svg = svg;
    this.owner = owner;
    svg.addEventListener("pointerdown", (event) => event.isPrimary && event.button === 0 && this.#down(event));
    svg.addEventListener("pointermove", (event) => event.isPrimary && this.#move(event));
    svg.addEventListener("pointerup", (event) => event.isPrimary && this.#press && this.#up(event));
    svg.addEventListener("pointercancel", () => this.#cancel());
    // A finger scrolls the page, unless it draws or holds what it has chosen before.
    const hold = (event) => (this.tool || this.#press?.held) && event.preventDefault();
    svg.addEventListener("touchstart", hold, { passive: false });
    svg.addEventListener("keydown", (event) => this.#key(event));
    new ResizeObserver(() => this.draw()).observe(svg);
  }

  use(tool) {
    [this.tool, this.corners, this.chosen, this.#pointer, this.#press] = [tool, [], null, null, null];
    this.svg.classList.toggle("drawing", tool !== null);
    this.svg.focus({ preventScroll: true });
    this.owner.refresh();
  }

  get completable() {
    return this.corners.length >= FEWEST_POINTS[this.tool];
  }

  complete() {
    if (this.completable) this.#add(this.corners);
  }

  draw() {
    const figures = this.owner.figures().map((figure) => this.#inPixels(figure));
    const shown = figures.map((figure) => ({ ...figure, handles: figure.id === this.chosen ? handlesOf(figure) : [] }));
    shown.sort((a, b) => b.handles.length - a.handles.length);
    this.svg.replaceChildren(...drawn(this.tool ? [this.#unfinished(), ...shown] : shown, this.#size));
  }

  get #size() {
    const { width, height } = this.svg.getBoundingClientRect();
    return [width, height];
  }

  get #figure() {
    return this.owner.figures().find(({ id }) => id === this.chosen);
  }

  #pixels(points) {
    const [width, height] = this.#size;
    return points.map(([x, y]) => [x * width, y * height]);
  }

  #inPixels(figure) {
    return { ...figure, points: this.#pixels(figure.points) };
  }

  #near(first, second, pixels) {
    return distance(...this.#pixels([first, second])) < pixels;
  }

  #add(points) {
    const kind = this.tool;
    this.use(null);
    this.owner.add(kind, points);
  }

  #unfinished() {
    const points = this.#dragged() ?? [...this.corners, ...(this.#pointer ? [this.#pointer] : [])];
    const handles = this.#pixels(this.corners).map((at) => ({ role: "corner", at }));
    return this.#inPixels({ kind: this.tool, points, handles });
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
    this.svg.setPointerCapture(event.pointerId);
    const press = (this.#press = { at: this.#place(event) });
    this.#pointer = snapped(press.at);
    if (!this.tool) {
      const [spot] = this.#pixels([press.at]);
      const figures = this.owner.figures().map((figure) => this.#inPixels(figure));
      const chosen = figures.find(({ id }) => id === this.chosen);
      press.handle = chosen && handleAt(chosen, spot);
      press.target = press.handle ? this.chosen : (figureAt(figures, spot)?.id ?? null);
      if (event.pointerType === "mouse") this.chosen = press.target;
      if (event.pointerType === "mouse" || press.handle || (chosen && figureAt([chosen], spot))) press.held = this.#figure;
    }
    this.owner.refresh();
  }

  #move(event) {
    const [press, place] = [this.#press, this.#place(event)];
    this.#pointer = snapped(place);
    if (press?.held && (press.moved ||= !this.#near(press.at, place, TAP_PIXELS / 2))) {
      const [points, handle] = [[...press.held.points], press.handle];
      if (handle) points.splice(handle.index, Number(handle.role === "corner"), this.#pointer);
      const offset = place.map((share, axis) => share - press.at[axis]);
      this.owner.reshape(press.held.id, handle ? points : shifted(points, offset));
    }
    if (press || this.tool) this.draw();
  }

  #up(event) {
    const [press, dragged] = [this.#press, this.tool && this.#dragged()];
    this.#press = null;
    if (dragged) this.#add(dragged);
    else if (this.tool) this.#addCorner(this.#pointer);
    else if (press.handle?.role === "corner" && !press.moved) this.#tapCorner(press, event.timeStamp);
    else if (!press.moved) this.chosen = press.target;
    this.owner.commit();
  }

  #cancel() {
    this.#press = null;
    this.owner.commit();
  }

  #addCorner(point) {
    const ends = this.corners.length ? [this.corners[0], this.corners.at(-1)] : [];
    const closes = ends.some((end) => this.#near(end, point, 2 * TAP_PIXELS));
    if (!closes) this.corners.push(point);
    if (closes || this.tool === "lines") this.complete();
  }

  #tapCorner({ held: { id, kind, points }, handle: { index } }, time) {
    const again = this.#lastTap.index === index && time - this.#lastTap.time < DOUBLE_TAP_MS;
    this.#lastTap = again ? {} : { index, time };
    if (again && points.length > FEWEST_POINTS[kind]) this.owner.reshape(id, points.filter((_, other) => other !== index));
  }

  #key(event) {
    const figure = this.#figure;
    if (event.key === "Escape") this.use(null);
    else if (event.key === "Enter") this.complete();
    else if (figure && ["Delete", "Backspace"].includes(event.key)) this.owner.remove(figure.id);
    else if (figure && event.key in NUDGES) this.owner.reshape(figure.id, shifted(figure.points, NUDGES[event.key]));
    else return;
    event.preventDefault();
    this.owner.commit();
  }
}
