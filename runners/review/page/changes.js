// The reviewer's changes on their way to the server, one at a time, so that nobody waits for one.

import { ask } from "api";
import { toast } from "widgets";

// By episode. They outlast the view, so that following a link loses nothing.
const draftsByEpisode = new Map();
let queue = Promise.resolve();
let unanswered = 0;

addEventListener("beforeunload", (event) => {
  if (unanswered || [...draftsByEpisode.values()].some((drafts) => drafts.size))
    event.preventDefault();
});

export class Changes {
  #pending = [];

  constructor(review) {
    this.review = review;
    const episode = JSON.stringify(review.address);
    if (!draftsByEpisode.has(episode)) draftsByEpisode.set(episode, new Map());
    /** Words that have been typed and not saved, by cue. */
    this.drafts = draftsByEpisode.get(episode);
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
    return this.drafts.has(cue)
      ? "Not saved"
      : this.#pending.find((change) => change.cues.includes(cue))?.label;
  }

  save(cue, text) {
    this.drafts.delete(cue);
    const change = {
      cues: [cue],
      label: "Saving…",
      shown: text,
      done: () => `corrected cue ${cue}`,
    };
    return this.#send(
      "fix",
      { cue, text },
      change,
      () => this.drafts.has(cue) || this.drafts.set(cue, text),
    );
  }

  pick(cue, sentence, text) {
    this.drafts.delete(cue);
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
    const done = ({ stopped, files: [file] }) => {
      if (stopped || file.status !== "translated")
        throw new Error(
          stopped ? `stopped: ${stopped}` : file.message || "the model gave no usable translation",
        );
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
    const done = ({ undone, cues }) => {
      if (cue == null && cues.length) this.review.select(cues[0]);
      return `undid the ${what[undone]} of cue ${cues[0] ?? ""}`;
    };
    return this.#send(
      "undo",
      { cue },
      { cues: cue ? [cue] : [], label: "Undoing…", done, isFinal: true },
    );
  }

  seen(cues) {
    return Object.fromEntries(cues.map((cue) => [cue, this.review.list.row(cue).start_ms]));
  }

  #sentence(cue) {
    return this.review.list.groupOf(cue).map((row) => row.cue);
  }

  #send(what, fields, change, onFailure = () => {}) {
    const { review } = this;
    const request = { ...review.address, ...fields, seen: this.seen(change.cues) };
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
