// The list of lines, zones and masks. A row stays where it is, even when deleted, so nothing slides under a finger.

import { $, showFault } from "./panel.js";

export class Rows {
  #rows = new Map();

  /** `owner` has choose(id), change(id, values), flip(id), remove(id) and commit(). */
  constructor(owner) {
    this.owner = owner;
  }

  show(figures, chosen) {
    for (const { id, kind, name, tally, fault, in_room } of figures) {
      const { row, door } = this.#rows.get(id) ?? this.#add(id, kind);
      if ($("input", row).value.trim() !== name) $("input", row).value = name;
      $("output", row).value = tally || "ignored";
      row.classList.toggle("chosen", id === chosen);
      showFault(row, fault);
      [$("span", door).textContent, $("input", door).checked] = [name, in_room];
    }
    for (const [id, { row, door }] of this.#rows) {
      row.inert = door.inert = !figures.some((figure) => figure.id === id);
      if (!row.inert) continue;
      $("output", row).value = "deleted";
      showFault(row, null);
    }
    $("#no-markings").hidden = this.#rows.size > 0;
  }

  dropDeleted() {
    for (const [id, { row, door }] of this.#rows) {
      if (!row.inert) continue;
      for (const node of [row, door]) node.remove();
      this.#rows.delete(id);
    }
  }

  #add(id, kind) {
    const [row, door] = $("#marking").content.cloneNode(true).children;
    const { owner } = this;
    row.className = kind;
    row.addEventListener("focusin", () => owner.choose(id));
    $("input", row).addEventListener("input", (event) => owner.change(id, { name: event.target.value.trim() }));
    $("input", door).addEventListener("input", (event) => owner.change(id, { in_room: event.target.checked }));
    for (const node of [row, door]) node.addEventListener("change", () => owner.commit());
    $(".flip", row).addEventListener("click", () => owner.flip(id));
    $(".delete", row).addEventListener("click", () => owner.remove(id));
    $("#markings").append(row);
    if (kind === "lines") $("#doors").append(door);
    return this.#rows.set(id, { row, door }).get(id);
  }
}
