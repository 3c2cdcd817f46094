// A series' episodes, and the heading that its three views share.

import { ask, link, watch } from "api";
import { fill, h } from "dom";
import { KINDS, capital, count, figure, percent, sum, usd } from "format";
import { setBar } from "frame";
import { doubtBadge, empty, meter, scoreBadge, table } from "widgets";

export function totalsOf(episodes) {
  const tallies = episodes.map((status) => status.tally).filter(Boolean);
  const scored = tallies.filter((tally) => tally.score != null);
  const progress = episodes.map((status) => (status.state === "done" ? 1 : status.progress));
  return {
    done: episodes.filter((status) => status.state === "done").length,
    progress: sum(progress) / (episodes.length || 1),
    doubtful: sum(tallies.map((tally) => tally.doubtful)),
    reviewed: sum(tallies.map((tally) => tally.reviewed)),
    score: scored.length
      ? sum(scored.map((t) => t.score * t.cues)) / sum(scored.map((t) => t.cues))
      : null,
  };
}

/** `language` is left out where the view shows them all. */
export function seriesHeading(overview, view, language) {
  const { series, title, languages } = overview;
  const here = (isHere) => ({ "aria-current": isHere && "page" });
  const tag = language ?? languages[0]?.tag;
  const tabs = [
    ["series", "Episodes"],
    ...(tag
      ? [
          ["memory", "Memory"],
          ["learning", "Learning"],
        ]
      : []),
  ];
  const tab = ([name, label]) =>
    h("a", { href: link(name, series, tag ?? ""), ...here(name === view) }, label);
  const choice = (each) =>
    h("a.chip", { href: link(view, series, each.tag), ...here(each.tag === language) }, each.name);
  setBar([[title]]);
  return [
    h(
      "header.heading",
      h(
        "div",
        h("h1", { dir: "auto" }, title),
        h("p.quiet", [overview.model, overview.preset].filter(Boolean).join(" · ")),
      ),
      overview.is_running && h("span.badge.live", "Running"),
      language && h("nav.chips", { "aria-label": "Language" }, languages.map(choice)),
    ),
    h("nav.tabs", tabs.map(tab)),
  ];
}

export async function showSeries({ main, signal, series }) {
  let shown = "";
  await watch(
    () => ask("pulse", { series }),
    1000,
    signal,
    async () => {
      const overview = await ask("overview", { series });
      if (!signal.aborted && shown !== (shown = JSON.stringify(overview))) {
        const focused = document.activeElement.getAttribute("href");
        fill(
          main,
          h(".page", seriesHeading(overview, "series"), figures(overview), episodes(overview)),
        );
        [...main.querySelectorAll("a")]
          .find((a) => a.getAttribute("href") === focused)
          ?.focus({ preventScroll: true });
      }
      return overview.is_partial;
    },
  );
}

function figures(overview) {
  const totals = totalsOf(overview.episodes);
  const other = overview.usd - sum(overview.episodes.map((status) => status.usd));
  const stat = (label, value, note) =>
    h(".card.stat", h("span.quiet", label), h("strong", value), h("span.quiet", note));
  return h(
    ".stats",
    stat(
      "Translated",
      `${figure(totals.done)} of ${figure(overview.episodes.length)}`,
      meter(totals.progress, "Translated"),
    ),
    stat(
      "Open doubts",
      figure(totals.doubtful) + (overview.is_partial ? "+" : ""),
      `${count(totals.reviewed, "line")} reviewed`,
    ),
    stat("Score", totals.score?.toFixed(1) ?? "–", "the judge’s mean, out of 10"),
    stat(
      "Cost",
      usd(overview.usd),
      other >= 0.005 ? `${usd(other)} of it not for any one episode` : "all runs",
    ),
  );
}

function episodes(overview) {
  if (!overview.episodes.length)
    return empty("No episode yet", "They appear here as soon as a run begins.");
  const names = new Map(overview.languages.map((language) => [language.tag, language.name]));
  const row = (status) => {
    const { tally } = status;
    const href =
      status.can_open && link("episode", overview.series, status.language, status.episode);
    return h(
      "tr",
      { class: href && "leads", onclick: href && (() => (location.hash = href)) },
      h("td.name", h(href ? "a" : "span", { href, dir: "auto" }, status.episode)),
      h("td", names.get(status.language)),
      h("td", state(status)),
      h("td.figure.wide", tally && figure(tally.cues)),
      h("td.figure", tally && scoreBadge(tally.score)),
      h("td.figure", tally && figure(tally.doubtful)),
      h("td.wide", status.fault || (tally && doubts(tally))),
      h("td.figure.wide", status.state === "waiting" && !status.usd ? "" : usd(status.usd)),
    );
  };
  const columns = [
    "Episode",
    "Language",
    "Progress",
    ["Cues", "figure.wide"],
    ["Score", "figure"],
    ["Open", "figure"],
    ["Doubts", "wide"],
    ["Cost", "figure.wide"],
  ];
  return table(columns, overview.episodes.map(row), { class: "episodes" });
}

function state({ state, progress, tally }) {
  if (state === "running") return h("span.state", meter(progress, "Progress"), percent(progress));
  if (state === "stopped") return h("span.badge.kind-score", `Stopped at ${percent(progress)}`);
  if (state === "done" && tally?.reviewed)
    return h("span.state", `${figure(tally.reviewed)} reviewed`);
  return h("span.state.quiet", state === "done" ? "Translated" : capital(state));
}

function doubts(tally) {
  const kinds = Object.keys(KINDS).filter((kind) => tally.open[kind]);
  return h(
    ".badges",
    kinds.map((kind) =>
      doubtBadge(kind, {}, `${figure(tally.open[kind])} ${KINDS[kind].toLowerCase()}`),
    ),
  );
}
