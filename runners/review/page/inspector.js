// The selected cue: its picture, its neighbours, its editor, its doubts and its explanation.

import { ask } from "api";
import { fill, h, inLanguage, styled } from "dom";
import { Editor, isEditable } from "editor";
import { capital, clock } from "format";
import { Player } from "player";
import { askForNote } from "retranslation";
import { explanation } from "why";
import { button, doubtBadge, icon, iconButton } from "widgets";
import { openDoubts } from "worklist";

export class Inspector {
  #heading = h("header");
  #before = h(".context");
  #after = h(".context");
  #actions = h(".actions");
  #doubts = h("ul.doubts");
  #why = h(".why", { tabindex: -1 });
  #asked = 0;
  #shown = "";

  constructor(review) {
    this.review = review;
    this.player = new Player(review);
    this.editor = new Editor(
      review,
      () => this.#drawActions(),
      () => this.save(),
    );
    const line = h(
      ".line",
      this.#before,
      this.editor.element,
      this.#after,
      this.#actions,
      this.#doubts,
    );
    this.body = h(".body", line, this.#why);
    this.element = h(
      "aside.inspector",
      { "aria-label": "The selected cue" },
      this.#heading,
      this.player.element,
      this.body,
    );
  }

  get #row() {
    return this.review.list.row(this.review.selected);
  }

  show({ isRefresh = false } = {}) {
    const { review } = this;
    const row = this.#row;
    const seconds = `${((row.end_ms - row.start_ms) / 1000).toFixed(1)} s`;
    fill(
      this.#heading,
      h("h2", `Cue ${row.cue}`),
      h(
        "span.quiet",
        `${clock(row.start_ms, { exact: true })} – ${clock(row.end_ms, { exact: true })} · ${seconds}`,
      ),
      iconButton("up", "Previous cue", () => review.move(-1)),
      iconButton("down", "Next cue", () => review.move(1)),
      iconButton("close", "Back to the list", () => review.close(), { id: "back" }),
    );
    fill(this.#before, this.#neighbour(row.cue - 1));
    fill(this.#after, this.#neighbour(row.cue + 1));
    this.editor.show(row);
    this.#drawActions();
    const doubt = (each) =>
      h("li", doubtBadge(each.kind), h("span", { dir: "auto" }, capital(each.detail)));
    const ofSentence =
      row.group === row.cue
        ? []
        : openDoubts(review.list.row(row.group)).filter((each) => each.kind !== "norm");
    fill(
      this.#doubts,
      [
        ...ofSentence.filter((each) => !openDoubts(row).some((own) => own.detail === each.detail)),
        ...openDoubts(row),
      ].map(doubt),
    );
    if (!isRefresh) {
      this.player.cueUp(row);
      this.body.scrollTop = 0;
    }
    this.#explain(row);
  }

  edit() {
    this.review.open(this.review.selected);
    this.editor.focus();
  }

  save() {
    const { review } = this;
    review.grid.element.focus();
    if (!review.changes.drafts.get(review.selected)) return;
    review.changes.save(review.selected);
    this.editor.show(this.#row);
    this.#drawActions();
  }

  approve() {
    const { review } = this;
    if (review.changes.drafts.get(review.selected)) return this.editor.focus();
    if (this.#row.state !== "approved" || review.changes.isUnsettled(review.selected))
      review.changes.approve(review.selected);
    review.skip(1);
    review.grid.element.focus();
  }

  pick(number) {
    // Until this cue's own explanation has come, the candidates on show are another's.
    if (!this.#why.ariaBusy) this.#why.querySelector(`[data-pick="${number}"]`)?.click();
  }

  retranslate() {
    askForNote(this.review, this.#row);
  }

  focusWhy() {
    this.review.open(this.review.selected);
    this.#why.focus();
  }

  #neighbour(cue) {
    const { list, sheet, changes } = this.review;
    const row = list.row(cue);
    if (!row) return null;
    const side = (language, text) =>
      h("span", inLanguage(language), styled(text.replaceAll("\n", " ")));
    const go = {
      type: "button",
      title: `Go to cue ${cue}`,
      onclick: () => this.review.select(cue),
    };
    return h(
      "button",
      go,
      side(sheet.source_language, row.source ?? ""),
      side(sheet.language, changes.textOf(row)),
    );
  }

  #drawActions() {
    const { review } = this;
    const row = this.#row;
    if (!review.canChange || !isEditable(row)) {
      return fill(this.#actions, row.state && h("span.settled", icon("check"), capital(row.state)));
    }
    const isApproved = row.state === "approved";
    const isTouched = review.list
      .groupOf(row.cue)
      .some((each) => ["approved", "corrected"].includes(each.state));
    fill(
      this.#actions,
      review.changes.drafts.get(row.cue)
        ? [
            button("Save", () => this.save(), { look: "primary", icon: "check", key: "↵" }),
            button("Discard", () => this.editor.discard(), { key: "Esc" }),
          ]
        : [
            button(isApproved ? "Approved" : "Approve", () => this.approve(), {
              look: "primary",
              icon: "check",
              key: !isApproved && "A",
              disabled: isApproved,
            }),
            button("Translate again", () => this.retranslate(), { icon: "redo", key: "R" }),
            (isTouched || row.was_sent_back) &&
              button("Undo", () => review.changes.undo(row.cue), { icon: "undo", key: "U" }),
          ],
    );
  }

  async #explain(row) {
    const { review } = this;
    const asked = ++this.#asked;
    this.#why.ariaBusy = "true";
    // While a key is held down, only the cue at which it comes to rest is asked about.
    await this.underWay;
    if (asked !== this.#asked) return;
    const asking = ask("why", { ...review.address, cue: row.cue });
    this.underWay = asking.catch(() => {});
    const line = await asking.catch((error) => ({ error: error.message }));
    if (asked !== this.#asked) return;
    // Drawing it again would close what the reader has opened.
    if (this.#shown !== (this.#shown = JSON.stringify([line, review.canChange]))) {
      fill(
        this.#why,
        line?.sentences
          ? explanation(line, review)
          : h("p.quiet", capital(line?.error ?? "it was added in an editor")),
      );
    }
    this.#why.ariaBusy = null;
    this.#why.dataset.cue = row.cue;
  }
}
