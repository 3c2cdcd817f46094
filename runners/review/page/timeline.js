// The whole episode in one strip, with a mark wherever a listed line is in doubt.

import { fill, h } from "dom";
import { clock } from "format";
import { openDoubts } from "worklist";

const SLOTS = 300;
const FULL_WEIGHT = 30;

export class Timeline {
  #marks = h(".marks");
  #here = h(".here");
  #end = h("span");
  element = h(
    ".timeline",
    { "aria-hidden": "true" },
    h("span", clock(0)),
    h(".track", this.#marks, this.#here),
    this.#end,
  );

  constructor(review) {
    this.review = review;
    this.#marks.addEventListener("click", ({ clientX }) => {
      const { left, width } = this.#marks.getBoundingClientRect();
      review.open(this.#nearest(((clientX - left) / width) * this.endMs).cue);
    });
  }

  redraw() {
    const { rows } = this.review.list;
    this.listed = new Set(this.review.list.listed);
    this.endMs = rows.reduce((end, row) => Math.max(end, row.end_ms), 1);
    const slots = Map.groupBy(rows, (row) => Math.floor((row.start_ms / this.endMs) * SLOTS));
    fill(
      this.#marks,
      [...slots].map(([slot, some]) =>
        mark(
          slot,
          some.filter((row) => this.listed.has(row.cue)),
        ),
      ),
    );
    fill(this.#end, clock(this.endMs));
  }

  point(row) {
    this.#here.style.left = `${(row.start_ms / this.endMs) * 100}%`;
  }

  /** A doubtful cue draws a click from a little further off. */
  #nearest(ms) {
    const distance = (row) =>
      Math.abs(row.start_ms - ms) -
      (this.listed.has(row.cue) && openDoubts(row).length ? this.endMs / SLOTS : 0);
    return this.review.list.rows.reduce((best, row) =>
      distance(row) < distance(best) ? row : best,
    );
  }
}

function mark(slot, rows) {
  const [doubt] = rows.flatMap(openDoubts).sort((a, b) => b.weight - a.weight);
  const look = doubt
    ? `kind-${doubt.kind}`
    : rows.some((row) => row.state)
      ? "done"
      : rows.length > 0 && "listed";
  const height = 15 + 85 * Math.min((doubt?.weight ?? 0) / FULL_WEIGHT, 1);
  return h("span", {
    class: look,
    style: { left: `${(slot / SLOTS) * 100}%`, height: `${look && !doubt ? 35 : height}%` },
  });
}
