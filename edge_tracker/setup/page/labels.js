// Captions on the picture: whole within it, and clear of each other and of the arrows. All in pixels.

import { clamped, distance } from "./geometry.js";

const LABEL_HEIGHT = 22;
const PADDING = 7;
const WIDEST = 340;
const WIDEST_SHARE = 0.6;
const STEPS = [-5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5];

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "600 13px Inter, system-ui, sans-serif"; // as in the style sheet

const widthOf = (text) => ruler.measureText(text).width + 2 * PADDING;

const overlap = (a, b) => [0, 1].every((axis) => Math.abs(a.at[axis] - b.at[axis]) < (a.size[axis] + b.size[axis]) / 2 + 1);

export class Labels {
  #taken = [];

  constructor(pictureSize) {
    this.pictureSize = pictureSize;
  }

  keepClear(at, size) {
    this.#taken.push({ at, size });
  }

  /** As near to `wish` as there is room, if there is any. A long name is cut short, and its tally never. */
  place(name, tally, wish) {
    const letters = [...name];
    let text = name + tally;
    const widest = Math.min(WIDEST, WIDEST_SHARE * this.pictureSize[0]);
    while (widthOf(text) > widest && letters.pop()) text = `${letters.join("")}…${tally}`;
    const size = [widthOf(text), LABEL_HEIGHT];
    const inside = (at) => at.map((value, axis) => clamped(value, size[axis] / 2, this.pictureSize[axis] - size[axis] / 2));
    const stepped = (across, down) => [wish[0] + across * (size[0] / 8 + 4), wish[1] + down * 0.6 * LABEL_HEIGHT];
    const spots = STEPS.flatMap((across) => STEPS.map((down) => inside(stepped(across, down))));
    spots.sort((a, b) => distance(a, wish) - distance(b, wish));
    const at = spots.find((spot) => !this.#taken.some((other) => overlap({ at: spot, size }, other)));
    if (at) this.keepClear(at, size);
    return at && { text, at, size };
  }
}
