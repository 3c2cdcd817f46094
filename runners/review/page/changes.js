// The reviewer's changes on their way to the server, one at a time, so that nobody waits for one.

import { ask } from "api";
import { Drafts } from "drafts";
import { toast } from "widgets";

let queue = Promise.resolve();
let unanswered = 0;

addEventListener("beforeunload", (event) => {
  if (unanswered) event.preventDefault();
});

export class Changes {
  #pending = [];
  /** By cue, until the troupe has answered them. */
  notes = new Map();

  constructor(review) {
    this.review = review;
    this.drafts = new Drafts(review);
  }

  get isBusy() {
    return unanswered > 0;
  }

  textOf(row) {
    return (
      this.#pending.findLast((change) => change.cues.includes(row.cue) && change.shown)?.shown ??
      row.text
    );
  }

  statusOf(cue) {
    if (this.drafts.get(cue)) return "Not saved";
    return this.#pending.find((change) => change.cues.includes(cue))?.label;
  }

  /** Whether a change that is on its way may alter this cue. */
  isUnsettled(cue) {
    const sentence = this.#sentence(cue);
    return this.#pending.some(
      ({ cues }) => !cues.length || cues.some((each) => sentence.includes(each)),
    );
  }

  save(cue) {
    const { text, over } = this.drafts.get(cue);
    const change = {
      cues: [cue],
      label: "Saving…",
      shown: text,
      over,
      done: () => `corrected cue ${cue}`,
    };
    return this.#send("fix", { cue, text }, change, this.drafts.take(cue));
  }

  pick(cue, sentence, text) {
    this.drafts.take(cue);
    return this.#send(
      "pick",
      { cue, sentence, text },
      { cues: this.#sentence(cue), label: "Saving…", done: () => `replaced cue ${cue}` },
    );
  }

  approve(cue) {
    return this.#send(
      "approve",
      {},
      { cues: this.#sentence(cue), label: "Saving…", done: () => `approved cue ${cue}` },
    );
  }

  retranslate(cue, note) {
    this.notes.set(cue, note);
    const done = ({ stopped, files: [file] }) => {
      if (stopped || file.status !== "translated")
        throw new Error(
          stopped ? `stopped: ${stopped}` : file.message || "the model gave no usable translation",
        );
      this.notes.delete(cue);
      const isSame =
        file.changes.length && file.changes.every((change) => change.before === change.after);
      return isSame ? `cue ${cue} came back unchanged` : `translated cue ${cue} again`;
    };
    return this.#send(
      "retranslate",
      { cue, note },
      { cues: this.#sentence(cue), label: "Translating…", done },
    );
  }

  takeInEdits() {
    return this.#send("fix", {}, { cues: [], done: () => "recorded the file’s edits" });
  }

  /** With no cue, the last change to the episode. */
  undo(cue = null) {
    const what = { corrected: "correction", approved: "approval", sent_back: "new translation" };
    const { review } = this;
    const { selected } = review;
    const done = ({ undone, cues }) => {
      // It is shown, unless the reviewer has gone on to something else.
      const isIdle =
        review.selected === selected && !document.activeElement.matches("textarea, input");
      if (cue == null && cues.length && isIdle) review.select(cues[0]);
      return `undid the ${what[undone]} of cue${cues.length > 1 ? "s" : ""} ${cues.slice(0, 8).join(", ")}${cues.length > 8 ? "…" : ""}`;
    };
    return this.#send(
      "undo",
      { cue },
      { cues: cue ? [cue] : [], label: "Undoing…", done, isFinal: true },
    );
  }

  #seen({ cues, over }) {
    const seen = (row) => [row.start_ms, this.isUnsettled(row.cue) ? null : (over ?? row.text)];
    return Object.fromEntries(cues.map((cue) => [cue, seen(this.review.list.row(cue))]));
  }

  #sentence(cue) {
    return this.review.list.groupOf(cue).map((row) => row.cue);
  }

  #send(what, fields, change, onFailure = () => {}) {
    const { review } = this;
    const request = { ...review.address, ...fields, seen: this.#seen(change) };
    this.#pending.push(change);
    unanswered += 1;
    review.grid.redraw(change.cues);
    return (queue = queue.then(async () => {
      let { sheet } = review;
      try {
        const answer = await ask(what, request);
        sheet = answer.sheet;
        const action = !change.isFinal && { label: "Undo", run: () => this.undo(change.cues[0]) };
        toast(change.done(answer.report), { action });
      } catch (error) {
        onFailure();
        sheet = await ask("episode", review.address).catch(() => sheet);
        toast((change.cues.length ? `cue ${change.cues[0]}: ` : "") + error.message, {
          isError: true,
        });
      }
      this.#pending.shift();
      unanswered -= 1;
      review.setSheet(sheet);
    }));
  }
}
