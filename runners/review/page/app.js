// Chooses the view by the address.

import { exported } from "api";
import { fill, h } from "dom";
import { showEpisode } from "episode";
import { capital } from "format";
import { bar, setBar } from "frame";
import { isTyping } from "keys";
import { showLearning } from "learning";
import { showLibrary } from "library";
import { showMemory } from "memory";
import { showSeries } from "series";
import { empty, toast } from "widgets";

const VIEWS = {
  series: showSeries,
  memory: showMemory,
  learning: showLearning,
  episode: showEpisode,
};

let leaving = new AbortController();

async function route() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const main = h("main");
  document.querySelector("main")?.remove();
  document.querySelector("dialog")?.close();
  bar.after(main);
  try {
    const [name, series, language, episode, cue] = location.hash
      .split("/")
      .slice(1)
      .map(decodeURIComponent);
    const show = exported ? showEpisode : (VIEWS[name] ?? showLibrary);
    await show({ main, signal, series, language, episode, cue });
  } catch (error) {
    if (signal.aborted) return;
    setBar([]);
    fill(main, empty("This cannot be shown", `${capital(error.message)}.`));
  }
}

addEventListener("hashchange", route);
addEventListener("unhandledrejection", ({ reason }) => toast(reason.message, { isError: true }));
addEventListener("keydown", (event) => {
  const search = document.querySelector("main .search input");
  if (event.key === "/" && search && !isTyping(event)) {
    event.preventDefault();
    search.select();
    search.focus();
  }
});
fill(document.body, bar);
route();
