// The episode's video, which plays a line with its translation on it.

import { fill, h, inLanguage, styled } from "dom";
import { button } from "widgets";

const LEAD_S = 0.3;

export class Player {
  element = h(".player", { hidden: true });
  #stopAt = Infinity;

  constructor(review) {
    this.review = review;
    if (!review.sheet.has_video) return;
    this.words = h(".caption", inLanguage(review.sheet.language));
    this.video = h("video", {
      src: `video?${new URLSearchParams(review.address)}`,
      preload: "metadata",
      playsinline: true,
    });
    this.video.addEventListener("click", () => this.toggle());
    this.video.addEventListener("seeked", () => this.caption());
    this.video.addEventListener("play", () => this.#follow());
    this.video.addEventListener("error", () => this.#giveUp());
    // With a codec that it lacks, a browser may play the sound alone.
    this.video.addEventListener("loadedmetadata", () => this.video.videoWidth || this.#giveUp());
    fill(
      this.element,
      this.video,
      this.words,
      button("Play", () => this.toggle(), { icon: "play", key: "Space" }),
    );
    this.element.hidden = false;
    review.signal.addEventListener("abort", () => this.video?.pause());
  }

  cueUp(row) {
    this.row = row;
    if (!this.video) return;
    this.video.pause();
    this.video.currentTime = (row.start_ms + row.end_ms) / 2000;
    this.caption();
  }

  toggle() {
    const { video } = this;
    if (!video) return;
    if (!video.paused) return video.pause();
    const rows = this.review.list.groupOf(this.row.cue);
    video.currentTime = Math.max(rows[0].start_ms / 1000 - LEAD_S, 0);
    this.#stopAt = rows.at(-1).end_ms / 1000;
    video.play().catch(() => {}); // It was paused again before it began.
  }

  /** The selected cue shows as it is being typed. */
  caption() {
    if (!this.video || !this.row) return;
    const { list, changes, inspector } = this.review;
    const isPastEnd = this.row.start_ms > this.video.duration * 1000;
    const ms = isPastEnd ? -1 : this.video.currentTime * 1000;
    const showing = list.rows.filter((row) => row.start_ms <= ms && ms < row.end_ms);
    const texts = new Set(
      showing.map((row) =>
        row.cue === this.row.cue ? inspector.editor.fitted : changes.textOf(row),
      ),
    );
    fill(
      this.words,
      [...texts].map((text) => h("p", h("span", styled(text ?? "")))),
    );
  }

  #follow() {
    const { video } = this;
    if (!video) return;
    if (video.currentTime >= this.#stopAt && !video.seeking) this.cueUp(this.row);
    this.caption();
    this.element.classList.toggle("playing", !video.paused);
    if (!video.paused) requestAnimationFrame(() => this.#follow());
  }

  #giveUp() {
    this.video = null;
    this.element.className = "notice";
    fill(this.element, "This browser cannot play the episode’s video.");
  }
}
