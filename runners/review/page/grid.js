// The listed cues, source beside translation. Rows are built only as they come into view.

import { fill, h, inLanguage, styled } from "dom";
import { KINDS, capital, clock } from "format";
import { doubtBadge, empty, icon, scoreBadge } from "widgets";
import { openDoubts } from "worklist";

const BLOCK_ROWS = 40;
const ROW_PX = 56;
const STATES = {
  approved: ["check", "Approved"],
  corrected: ["pen", "Corrected"],
  edited: ["pen", "Edited in the file"],
};

export class Grid {
  element = h(".grid", { role: "grid", tabindex: 0, "aria-label": "Cues" });
  #built = new Map();
  #blocks = [];
  #nearView = new IntersectionObserver(
    (entries) =>
      entries.forEach(
        (entry) => entry.isIntersecting && this.#build(this.#blocks.indexOf(entry.target)),
      ),
    { root: this.element, rootMargin: "600px" },
  );

  constructor(review) {
    this.review = review;
  }

  relist() {
    const { listed } = this.review.list;
    this.#built.clear();
    this.#nearView.disconnect();
    this.#blocks = Array.from({ length: Math.ceil(listed.length / BLOCK_ROWS) }, (_, place) => {
      const rows = Math.min(BLOCK_ROWS, listed.length - place * BLOCK_ROWS);
      return h("div", { role: "rowgroup", style: { height: `${rows * ROW_PX}px` } });
    });
    fill(
      this.element,
      this.#heading(),
      this.#blocks,
      !listed.length && empty("No line matches", "Try another filter, or other words."),
    );
    this.element.scrollTop = 0;
    this.#build(0);
    this.#blocks.forEach((block) => this.#nearView.observe(block));
  }

  /** With no cues, all that are built. */
  redraw(cues = [...this.#built.keys()]) {
    for (const cue of cues) this.#built.get(cue)?.replaceWith(this.#row(cue));
  }

  reveal(cue) {
    const block = Math.floor(this.review.list.listed.indexOf(cue) / BLOCK_ROWS);
    [block - 1, block, block + 1].forEach((place) => this.#build(place));
    const row = this.#built.get(cue);
    const [{ top }, view] = [row.getBoundingClientRect(), this.element.getBoundingClientRect()];
    // After a jump, the lines on both sides are worth seeing.
    const isFar = top < view.top - 2 * ROW_PX || top > view.bottom + 2 * ROW_PX;
    row.scrollIntoView({ block: isFar ? "center" : "nearest" });
    this.element.setAttribute("aria-activedescendant", `cue-${cue}`);
  }

  #build(place) {
    const block = this.#blocks[place];
    if (!block || block.firstChild) return;
    block.style.height = "";
    fill(
      block,
      this.review.list.listed
        .slice(place * BLOCK_ROWS, (place + 1) * BLOCK_ROWS)
        .map((cue) => this.#row(cue)),
    );
  }

  #heading() {
    const { sheet, list } = this.review;
    const sorter = (order, label, title) => {
      const onclick = () => this.review.sortBy(order);
      const sort =
        list.order === order && (["time", "score"].includes(order) ? "ascending" : "descending");
      return h(
        `.${order}`,
        { role: "columnheader", "aria-sort": sort },
        h(
          "button",
          { type: "button", onclick, title },
          label,
          sort && icon(sort === "ascending" ? "up" : "down"),
        ),
      );
    };
    const named = (column, language) =>
      h(`.${column}`, { role: "columnheader", dir: inLanguage(language).dir }, language.name);
    return h(
      ".row.head",
      { role: "row" },
      sorter("time", "Cue", "Sort by time"),
      named("source", sheet.source_language),
      named("text", sheet.language),
      sorter("length", "Chars", `The longest line. At most ${sheet.norms.line_chars}`),
      sorter("speed", "CPS", `Characters a second. At most ${sheet.norms.chars_per_second}`),
      sorter("score", "Score", "The judge’s mark, out of 10"),
      sorter("doubt", "Doubt", "Sort by doubt"),
    );
  }

  #row(cue) {
    const { sheet, list, selected, changes } = this.review;
    const row = list.row(cue);
    const cell = (name, more, ...content) => h(`.${name}`, { role: "gridcell", ...more }, content);
    const over = (isOver) => ({ class: isOver && "over" });
    const element = h(
      ".row",
      {
        id: `cue-${cue}`,
        role: "row",
        class: row.group !== cue && "runs-on",
        "aria-selected": String(cue === selected),
        onclick: () => this.review.open(cue),
      },
      cell(
        "time",
        {},
        h("b", String(cue)),
        h(
          "span",
          { title: `until ${clock(row.end_ms, { exact: true })}` },
          clock(row.start_ms, { exact: true }),
        ),
      ),
      cell(
        "source",
        inLanguage(sheet.source_language),
        row.source ? styled(row.source, list.pattern) : h("i", row.copied_as),
      ),
      cell("text", inLanguage(sheet.language), styled(changes.textOf(row), list.pattern)),
      cell("length", over(row.width > sheet.norms.line_chars), String(Math.ceil(row.width))),
      cell("speed", over(row.speed > sheet.norms.chars_per_second), row.speed.toFixed(1)),
      cell("score", {}, row.score != null && scoreBadge(row.score)),
      cell("doubt", {}, status(row, changes.statusOf(cue))),
    );
    this.#built.set(cue, element);
    return element;
  }
}

function status(row, pending) {
  if (pending) return h("span.badge.pending", pending);
  const byKind = [...Map.groupBy(openDoubts(row), (doubt) => doubt.kind)];
  const title = openDoubts(row)
    .map((doubt) => capital(doubt.detail))
    .join("\n");
  const [name, label] = STATES[row.state] ?? [];
  return [
    label && h("span.settled", icon(name), label),
    byKind.slice(0, 1).map(([kind]) => doubtBadge(kind, { title })),
    byKind
      .slice(1)
      .map(([kind]) => h("span.dot", { class: `kind-${kind}`, role: "img", title: KINDS[kind] })),
  ];
}
