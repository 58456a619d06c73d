// Inputs and the values that they stand for.

import { same } from "./draft.js";

const READERS = {
  text: (text) => text,
  optional: (text) => text.trim() || null,
  number: (text) => (text ? Math.round(Number(text)) : null),
  list: (text) => (text.trim() ? text.split("\n").map((row) => row.trim()).filter(Boolean) : null),
  json: (text) => JSON.parse(text || "null"),
};

export const read = (input) => READERS[input.dataset.type ?? "text"](input.value);

/** What is being typed is left alone for as long as it means the same. */
export function write(input, value) {
  if (!same(read(input), value)) input.value = Array.isArray(value) ? value.join("\n") : (value ?? "");
}

/** The camera's or the broker's. It counts only when it is whole, so that no password goes to half an address. */
export class LoginForm {
  #shown;

  constructor(form) {
    [this.form, this.key] = [form, form.id];
    this.inputs = [...form.elements].filter((input) => input.name);
  }

  /** Something has been typed that the draft does not have yet. */
  get pending() {
    return Boolean(this.#shown) && !this.#says(this.#shown);
  }

  show(login) {
    if (this.pending) return;
    for (const input of this.inputs) write(input, login[input.name]);
    this.#shown = this.#typed;
  }

  applyTo({ before, after }) {
    if (!this.pending) return;
    this.#shown = this.#typed;
    after[this.key] = this.#says(before[this.key]) ? before[this.key] : { ...this.#shown, seal: "" };
  }

  get #typed() {
    return Object.fromEntries(this.inputs.map((input) => [input.name, read(input)]));
  }

  #says(login) {
    return this.inputs.every((input) => read(input) === login[input.name]);
  }
}
