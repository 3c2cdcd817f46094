// A series' terms and characters, to be read and changed.

import { ask } from "api";
import { fill, h, inLanguage } from "dom";
import { editEntry, showOutdated } from "entry";
import { count, figure } from "format";
import { seriesHeading } from "series";
import { origin } from "why";
import { button, empty, iconButton, searchBox, table } from "widgets";

const MOST_ROWS = 300;
const SECTIONS = [
  ["term", "Terms", ["Source", "Rendering", "Note"], ["source", "target", "note"]],
  [
    "character",
    "Characters",
    ["Name", "Gender", "Also called", "Voice"],
    ["source", "gender", "aliases", "note"],
  ],
  ["address", "Forms of address", ["Who to whom", "Form"], ["source", "target"]],
  ["forbidden", "Forbidden", ["For", "Never", "Note"], ["source", "target", "note"]],
  ["fact", "Facts", ["Subject", "Fact"], ["source", "note"]],
  ["idiom", "Idioms", ["Source", "Rendering", "Situation"], ["source", "target", "note"]],
];

export async function showMemory({ main, signal, series, language }) {
  const address = { series, language };
  const overview = await ask("overview", { series });
  if (signal.aborted) return;
  const into = overview.languages.find((each) => each.tag === language) ?? { tag: language };
  const [sections, outdated] = [h(".sections"), h(".notice.boxed")];
  let [entries, words] = [[], ""];

  const edit = (row) => editEntry(address, into, row, refresh);
  const draw = () => {
    const found = entries.filter((row) =>
      [row.source, row.target, row.aliases, row.note].join("\n").toLowerCase().includes(words),
    );
    const nothing = empty(
      words ? "No entry matches" : "Memory is empty",
      words ? "Try other words." : "Add a term or a character.",
    );
    fill(
      sections,
      found.length ? SECTIONS.map((kind) => section(kind, found, address, into, edit)) : nothing,
    );
  };
  const refresh = async () => {
    ({ entries } = await ask("memory", address));
    draw();
    const report = await ask("redo", { ...address, dry_run: true }).catch(() => ({ files: [] }));
    const lines = report.files.flatMap((file) => file.changes).length;
    fill(
      outdated,
      lines > 0 && [
        `${count(lines, "finished line")} no longer follow${lines === 1 ? "s" : ""} memory.`,
        button("See and redo", () => showOutdated(address, into, report, refresh)),
      ],
    );
  };
  const search = searchBox("Search memory", (typed) => ((words = typed.toLowerCase()), draw()));
  const adders = ["term", "character"].map((kind) =>
    button(`Add a ${kind}`, () => edit({ kind, source: "" }), { icon: "plus" }),
  );
  fill(
    main,
    h(
      ".page",
      seriesHeading(overview, "memory", language),
      h(".toolbar", search, adders),
      outdated,
      sections,
    ),
  );
  await refresh();
}

function section([kind, title, headings, fields], entries, address, into, edit) {
  const rows = entries.filter((row) => row.kind === kind);
  const isRendering = (name) => name === "target" && kind !== "address";
  const cell = (row, name, place) =>
    h(
      place > 1 ? "td.wide" : "td",
      { class: { source: "name", note: "quiet" }[name] },
      h(
        "bdi",
        isRendering(name) ? inLanguage(into) : {},
        kind === "address" ? row[name].replace(" > ", " → ") : row[name],
      ),
    );
  const line = (row) => {
    const [, episode, cue] = row.since.match(/^(.*?)(?::(\d+))?$/s);
    return h(
      "tr.leads",
      { onclick: ({ target }) => target.closest("a, button") || edit(row) },
      fields.map((name, place) => cell(row, name, place)),
      h("td.from.wide", origin({ episode, cue, origin: row.origin }, address)),
      h("td.figure.uses", figure(row.uses)),
      h(
        "td.act",
        iconButton("pen", `Edit ${row.source || row.target}`, () => edit(row)),
      ),
    );
  };
  const more =
    rows.length > MOST_ROWS &&
    h("p.quiet", `${figure(rows.length - MOST_ROWS)} more. Search to find them.`);
  const shown = table(
    [
      ...headings.map((heading, place) => [heading, place > 1 ? "wide" : ""]),
      ["From", "wide"],
      ["Uses", "figure"],
      "",
    ],
    rows.slice(0, MOST_ROWS).map(line),
    { class: "entries" },
  );
  return (
    rows.length > 0 &&
    h("section", h("h2", title, h("span.quiet", figure(rows.length))), shown, more)
  );
}
