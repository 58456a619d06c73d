// The settings as saved (`before`) and as on the page (`after`). All that is shown is drawn from these.

import { turned } from "./geometry.js";
import { randomId } from "./server.js";

export const NOUNS = { lines: "line", zones: "zone", ignore: "mask" };

/** Whatever the order of the keys. */
export function same(a, b) {
  if (!a || !b || typeof a !== "object") return a === b;
  return Object.keys({ ...a, ...b }).every((key) => same(a[key], b[key]));
}

/** A part is a setting by its name, or a marking by its id. */
const holder = (settings, key) => (key in settings ? settings : settings.markings);

function copyParts(keys, from, to) {
  for (const key of keys) {
    const part = holder(from, key)[key];
    if (part === undefined) delete to.markings[key];
    else holder(to, key)[key] = structuredClone(part);
  }
}

export class Draft {
  /** Parts that were changed both here and elsewhere. Nothing is saved until the user has chosen. */
  clashes = new Set();
  #steps = [];
  #latest;

  constructor(saved) {
    [this.before, this.after] = [saved, structuredClone(saved)];
    this.#latest = this.edit;
  }

  get edit() {
    return structuredClone({ before: this.before, after: this.after });
  }

  get changed() {
    return !same(this.before, this.after);
  }

  get undoable() {
    return this.#steps.length > 0 || !same(this.edit, this.#latest);
  }

  /** What has changed since the last call is one step to undo. */
  commit() {
    if (!same(this.edit, this.#latest)) this.#steps.push(this.#latest);
    this.#latest = this.edit;
  }

  /** A step keeps what it started from, so undoing it never undoes what was saved elsewhere since. */
  undo() {
    this.commit();
    this.#latest = this.#steps.pop() ?? this.#latest;
    Object.assign(this, structuredClone(this.#latest));
  }

  /** Start from what the file holds now, and keep this page's own changes. */
  rebase({ saved, mine, clashes }) {
    const after = structuredClone(saved);
    copyParts(mine, this.after, after);
    this.commit();
    [this.before, this.after, this.clashes] = [saved, after, new Set([...this.clashes, ...clashes])];
    this.#latest = this.edit;
  }

  settleClashes({ takeTheirs }) {
    if (takeTheirs) copyParts(this.clashes, this.before, this.after);
    this.clashes.clear();
  }

  /** `points` are in the picture as it is shown. A line takes the place of one that has left the room. */
  add(kind, points, roomTakesAll) {
    const [saved, drawn] = [this.before, this.after].map(({ markings }) => Object.values(markings));
    const inRoom = (markings) => markings.filter((marking) => marking.in_room).length;
    const in_room = kind === "lines" && (roomTakesAll || inRoom(drawn) < Math.max(1, inRoom(saved)));
    let number = 1;
    while ([...saved, ...drawn].some(({ name }) => name === `${NOUNS[kind]} ${number}`)) number++;
    const id = `m${randomId()}`;
    this.after.markings[id] = { kind, name: `${NOUNS[kind]} ${number}`, in_room };
    this.reshape(id, points);
    return id;
  }

  reshape(id, points) {
    if (id in this.after.markings) this.after.markings[id].points = turned(points, 360 - this.after.rotate);
  }

  /** The markings, with their ids and their points in the picture as it is shown. */
  get figures() {
    const { markings, rotate } = this.after;
    return Object.entries(markings).map(([id, marking]) => ({ ...marking, id, points: turned(marking.points, rotate) }));
  }
}
