// A cue's source and its words, measured against the norms as they are typed.

import { ask } from "api";
import { fill, h, inLanguage, styled } from "dom";
import { capital } from "format";

/** A drawing has no words, and a cue that was added in an editor has no source. */
export function isEditable(row) {
  return !row.is_unpaired && !(row.copied_as && !row.text);
}

export class Editor {
  #source = h(".said");
  #fixed = h(".words");
  #measures = h(".measures");
  #input = h("textarea.words", {
    rows: 2,
    "aria-label": "Translation",
    oninput: () => this.#typed(),
  });
  element = h(".editor", this.#source, this.#input, this.#fixed, this.#measures);

  constructor(review, onChange, onSave) {
    Object.assign(this, { review, onChange });
    for (const [name, value] of Object.entries(inLanguage(review.sheet.language))) {
      [this.#input, this.#fixed].forEach((element) => element.setAttribute(name, value));
    }
    this.#input.addEventListener("keydown", (event) => {
      // An input method for Chinese or Japanese has its own use for these keys.
      if (event.isComposing || event.keyCode === 229) return;
      if (event.key === "Escape") this.discard();
      if (event.key === "Enter" && !event.shiftKey) {
        event.preventDefault();
        onSave();
      }
    });
  }

  show(row) {
    const { sheet, changes, canChange } = this.review;
    const text = changes.drafts.get(row.cue)?.text ?? this.#stored(row);
    this.row = row;
    this.#input.hidden = !canChange || !isEditable(row);
    this.#fixed.hidden = !this.#input.hidden;
    if (this.#input.value !== text) this.#input.value = text;
    fill(this.#fixed, styled(text));
    fill(
      this.#source,
      row.speaker && h("span.speaker", { dir: "auto" }, row.speaker),
      h("p", inLanguage(sheet.source_language), styled(row.source ?? "")),
    );
    this.#measure();
  }

  focus() {
    this.#input.focus();
    this.#input.setSelectionRange(this.#input.value.length, this.#input.value.length);
  }

  discard() {
    this.#input.value = this.#stored(this.row);
    this.#typed();
    this.review.grid.element.focus();
  }

  #stored(row) {
    const text = this.review.changes.textOf(row);
    return (text === row.text && row.editable) || text;
  }

  #typed() {
    const { changes, grid } = this.review;
    const { value } = this.#input;
    const { cue, text } = this.row;
    if (value === this.#stored(this.row)) changes.drafts.take(cue);
    else changes.drafts.set(cue, value, changes.isUnsettled(cue) ? undefined : text);
    grid.redraw([this.row.cue]);
    this.onChange();
    this.#measure();
  }

  async #measure() {
    const { row, review } = this;
    const text = this.#input.value;
    const asStored = { text, widths: [row.width], speed: row.speed, broken_terms: [] };
    const fit =
      text === (row.editable ?? row.text)
        ? asStored
        : await ask("fit", { ...review.address, cue: row.cue, text }).catch((error) => error);
    if (row !== this.row || text !== this.#input.value) return;
    this.fitted = fit.text ?? text;
    fill(
      this.#measures,
      fit instanceof Error
        ? h("span.over", capital(fit.message))
        : measures(fit, review.sheet.norms),
    );
    review.inspector.player.caption();
  }
}

function measures({ text, widths, speed, broken_terms }, norms) {
  const against = (value, most, unit) =>
    h("span", h("b", { class: value > most && "over" }, String(value)), ` / ${most} ${unit}`);
  return [
    against(Math.ceil(Math.max(...widths)), norms.line_chars, "characters"),
    against(speed, norms.chars_per_second, "a second"),
    against(text.split("\n").length, norms.lines, "lines"),
    broken_terms.map((detail) => h("span.over.whole", { dir: "auto" }, detail)),
  ];
}
