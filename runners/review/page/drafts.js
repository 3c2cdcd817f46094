// Words that have been typed and not saved. They outlast the view, and follow a cue that moves.

import { sourceCueOf } from "worklist";

const byEpisode = new Map();

addEventListener("beforeunload", (event) => {
  if ([...byEpisode.values()].some((drafts) => drafts.size)) event.preventDefault();
});

export class Drafts {
  constructor({ address, list }) {
    const episode = JSON.stringify(address);
    if (!byEpisode.has(episode)) byEpisode.set(episode, new Map());
    this.drafts = byEpisode.get(episode);
    this.keyOf = (cue) => sourceCueOf(list.row(cue));
  }

  /** Its `text`, and the words `over` which that was typed. */
  get(cue) {
    return this.drafts.get(this.keyOf(cue));
  }

  set(cue, text, over) {
    this.drafts.set(this.keyOf(cue), { text, over: this.get(cue)?.over ?? over });
  }

  /** Returns a function that puts it back, over whatever the cue then has. */
  take(cue) {
    const [key, draft] = [this.keyOf(cue), this.get(cue)];
    this.drafts.delete(key);
    return () => this.drafts.has(key) || this.drafts.set(key, { text: draft.text });
  }
}
