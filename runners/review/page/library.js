// Every series in the store.

import { ask, link, watch } from "api";
import { fill, h } from "dom";
import { count, figure, usd } from "format";
import { setBar } from "frame";
import { totalsOf } from "series";
import { empty, meter, scoreBadge, searchBox } from "widgets";

export async function showLibrary({ main, signal }) {
  const names = await ask("library");
  if (signal.aborted) return;
  setBar([]);
  if (!names.length) {
    fill(
      main,
      empty(
        "Nothing has been translated yet",
        "Try ",
        h("code", "subtroupe translate --sample --to de"),
      ),
    );
    return;
  }
  const cards = names.map((series) => {
    const title = h("h2", series.slice(0, -9).replaceAll("-", " "));
    return h("a.card.series", { href: link("series", series), "data-series": series }, title);
  });
  // A library may have hundreds, and only those in view are read and watched.
  const watching = new Map();
  const inView = new IntersectionObserver((entries) => {
    for (const { target: card, isIntersecting } of entries) {
      watching.get(card)?.abort();
      watching.set(card, new AbortController());
      if (isIntersecting) follow(card, AbortSignal.any([signal, watching.get(card).signal]));
    }
  });
  cards.forEach((card) => inView.observe(card));
  const find = (words) => {
    for (const card of cards)
      card.hidden = !card
        .querySelector("h2")
        .textContent.toLowerCase()
        .includes(words.toLowerCase());
  };
  const heading = h("header.heading", h("h1", "Series"), searchBox("Find a series", find));
  fill(main, h(".page", heading, h(".cards", cards)));
}

function follow(card, signal) {
  const { series } = card.dataset;
  const refresh = async () => {
    const overview = await ask("overview", { series });
    fill(card, contents(overview));
    return overview.is_partial;
  };
  watch(() => ask("pulse", { series }), 2000, signal, refresh).catch((error) =>
    fill(card, card.querySelector("h2"), h("p.quiet", error.message)),
  );
}

function contents(overview) {
  const totals = totalsOf(overview.episodes);
  const fact = (label, value) => h("div", h("dt", label), h("dd", value));
  return [
    h(
      "header",
      h("h2", { dir: "auto" }, overview.title),
      overview.is_running && h("span.badge.live", "Running"),
    ),
    h(
      "p.quiet",
      overview.languages.map((language) => language.name).join(", ") || "No translation yet",
    ),
    meter(totals.progress, "Translated"),
    h("p.quiet", `${figure(totals.done)} of ${count(overview.episodes.length, "file")}`),
    h(
      "dl.facts",
      fact("Open doubts", figure(totals.doubtful) + (overview.is_partial ? "+" : "")),
      fact("Score", scoreBadge(totals.score)),
      fact("Cost", usd(overview.usd)),
    ),
  ];
}
