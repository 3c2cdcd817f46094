// An episode under review: what is listed, what is selected, and what each key does.

import { ask, exported, link, watch } from "api";
import { Changes } from "changes";
import { fill, h } from "dom";
import { capital, figure } from "format";
import { setBar } from "frame";
import { Grid } from "grid";
import { Inspector } from "inspector";
import { bindKeys, showKeys } from "keys";
import { Timeline } from "timeline";
import { button, iconButton, meter, searchBox } from "widgets";
import { Worklist, sourceCueOf } from "worklist";

export async function showEpisode({ main, signal, series, language, episode, cue }) {
  const address = { series, language, episode };
  let review;
  const refresh = async () => {
    if (review?.changes.isBusy) return true;
    const had = review?.sheet;
    const sheet = await ask("episode", address);
    if (signal.aborted) return;
    if (!review) review = new Review(main, address, sheet, cue, signal);
    // A change that was made meanwhile has brought a newer one.
    else if (had === review.sheet && JSON.stringify(sheet) !== JSON.stringify(had))
      review.setSheet(sheet);
  };
  if (exported) return refresh();
  await watch(() => ask("episodepulse", address), 3000, signal, refresh);
  await review?.inspector.underWay;
  ask("prefetch", address).catch(() => {});
}

class Review {
  list = new Worklist();
  selected = 0;
  #filters = h(".chips", { role: "group", "aria-label": "Filter" });
  #notice = h(".notice");
  #progress = h("footer.progress");
  #search = searchBox("Words, #cue or 12:34", (words) => this.#find(words));

  constructor(main, address, sheet, cue, signal) {
    Object.assign(this, { main, address, sheet, signal });
    this.changes = new Changes(this);
    this.grid = new Grid(this);
    this.timeline = new Timeline(this);
    this.inspector = new Inspector(this);
    const cues = h(
      "section.cues",
      h(".toolbar", this.#search, this.timeline.element),
      this.#filters,
      this.#notice,
      this.grid.element,
      this.#progress,
    );
    fill(main, h(".review", cues, this.inspector.element));
    this.#bindKeys();
    this.list.setRows(sheet.rows);
    const wanted = sheet.rows.find((row) => cue === `${row.cue}` || cue === `s${sourceCueOf(row)}`);
    const hasDoubts = sheet.rows.some((row) => this.list.isOpen(row.cue));
    this.filterBy(hasDoubts && !exported ? "first" : "all");
    if (wanted)
      cue.startsWith("s") ? this.open(wanted.cue, { inStory: true }) : this.select(wanted.cue);
    this.grid.element.focus();
  }

  get canChange() {
    return !exported && !this.sheet.read_only;
  }

  setSheet(sheet) {
    if (this.signal.aborted) return;
    const sources = (rows) => rows.map(sourceCueOf);
    const [before, now] = [sources(this.sheet.rows), sources(sheet.rows)];
    this.sheet = sheet;
    this.list.setRows(sheet.rows);
    if (before.join() !== now.join()) {
      const place = now.indexOf(before[this.selected - 1]);
      if (place < 0) this.grid.element.focus();
      this.selected = place + 1;
      this.list.relist();
      if (!this.list.listed.includes(this.selected)) return this.#showInStory();
      return this.#relist({ keepPlace: true });
    }
    this.timeline.redraw();
    this.grid.redraw();
    this.#drawControls();
    this.inspector.show({ isRefresh: true });
  }

  filterBy(filter) {
    // A whole episode is read in its order, and doubts by their weight.
    if ((filter === "all") !== (this.list.filter === "all"))
      this.list.order = filter === "all" ? "time" : "doubt";
    this.list.filter = filter;
    this.#relist({ keepPlace: filter === "all" });
  }

  sortBy(order) {
    this.list.order = order;
    this.#relist({ keepPlace: order === "time" });
  }

  select(cue) {
    if (!this.list.listed.includes(cue)) this.#showInStory();
    const before = this.selected;
    this.selected = cue;
    this.grid.redraw([before, cue]);
    this.grid.reveal(cue);
    this.timeline.point(this.list.row(cue));
    this.inspector.show();
    const { series, language, episode } = this.address;
    if (!exported) history.replaceState(null, "", link("episode", series, language, episode, cue));
  }

  /** On a narrow screen the inspector covers the list until it is closed. */
  open(cue, { inStory = false } = {}) {
    if (inStory) this.#showInStory();
    this.select(cue);
    this.main.classList.add("inspecting");
  }

  close() {
    this.main.classList.remove("inspecting");
    this.grid.element.focus();
  }

  move(by) {
    const { listed } = this.list;
    const place = Math.min(Math.max(listed.indexOf(this.selected) + by, 0), listed.length - 1);
    if (listed.length) this.select(listed[place]);
  }

  /** To the next listed sentence that passes `test`, or with -1 the one before. */
  skip(way, test = () => true) {
    const listed = way > 0 ? this.list.listed : this.list.listed.toReversed();
    const { group } = this.list.row(this.selected);
    const isWanted = (cue) => cue !== group && this.list.row(cue).group === cue && test(cue);
    const next = listed.slice(listed.indexOf(this.selected) + 1).find(isWanted);
    if (next) this.select(next);
  }

  #showInStory() {
    this.#search.querySelector("input").value = this.list.words = "";
    this.filterBy("all");
  }

  #find(words) {
    const isNew = !this.list.words;
    this.list.words = words;
    // The shortlist is not where anyone means to search.
    if (isNew && this.list.filter === "first") this.filterBy("all");
    else this.#relist({ keepPlace: true });
  }

  #relist({ keepPlace = false } = {}) {
    this.list.relist();
    const { listed, rows } = this.list;
    this.selected = Math.min(this.selected || 1, rows.length);
    this.grid.relist();
    this.timeline.redraw();
    this.#drawControls();
    if (listed.length)
      this.select(keepPlace && listed.includes(this.selected) ? this.selected : listed[0]);
  }

  #drawControls() {
    const { sheet, list, address } = this;
    const focused = this.#filters.contains(document.activeElement);
    const chip = ({ name, label, lines }) =>
      h(
        "button.chip",
        {
          type: "button",
          class: `kind-${name}`,
          "aria-pressed": String(name === list.filter),
          onclick: () => this.filterBy(name),
        },
        label,
        h("b", figure(lines)),
      );
    fill(this.#filters, list.filters.map(chip));
    if (focused) this.grid.element.focus();
    const undo =
      this.canChange &&
      button("Undo", () => this.changes.undo(), {
        look: "bare",
        icon: "undo",
        id: "undo",
        disabled: !sheet.can_undo,
        title: "Undo the last change (Ctrl+Z)",
      });
    setBar(
      [
        [sheet.title, link("series", address.series)],
        [`${sheet.episode} · ${sheet.language.name}`],
      ],
      exported
        ? h("span.badge", "Read-only audit")
        : h("a.button.bare", { href: link("memory", address.series, address.language) }, "Memory"),
      undo,
      iconButton("keys", "Keys (?)", () => showKeys(this.bindings), { id: "keys" }),
    );
    const takeIn = this.canChange &&
      sheet.has_outside_edits && [
        "The file was edited in another program.",
        button("Record its edits", () => this.changes.takeInEdits()),
      ];
    fill(this.#notice, sheet.read_only ? `Read-only: ${sheet.read_only}.` : takeIn);
    this.#drawProgress();
  }

  #drawProgress() {
    const { list, sheet } = this;
    const [settled, lines] = list.progress;
    const isTask = !exported && lines > 0 && !["all", "reviewed"].includes(list.filter);
    const left = list.filters.find(({ name }) => name === "first")?.lines;
    const next =
      isTask &&
      settled === lines &&
      left > 0 &&
      button(`Next ${left}`, () => this.filterBy("first"), { look: "primary" });
    fill(
      this.#progress,
      isTask
        ? [
            meter(settled / lines, "Settled"),
            `${figure(settled)} of ${figure(lines)} settled`,
            next,
          ]
        : `${figure(list.listed.length)} of ${figure(sheet.rows.length)} cues`,
      h("span.file", { dir: "auto" }, [sheet.file, sheet.model, capital(sheet.preset)].join(" · ")),
    );
  }

  #bindKeys() {
    const { list, inspector, changes } = this;
    const cycled = (names, name, way) => names.at((names.indexOf(name) + way) % names.length);
    const isOpen = (cue) => list.isOpen(cue);
    const reading = [
      [["ArrowDown", "j"], "Next cue", () => this.move(1)],
      [["ArrowUp", "k"], "Previous cue", () => this.move(-1)],
      [
        ["PageDown", "PageUp"],
        "Ten cues on, or back",
        (key) => this.move(key === "PageUp" ? -10 : 10),
      ],
      [
        ["Home", "End"],
        "First or last cue",
        (key) => this.move(key === "Home" ? -Infinity : Infinity),
      ],
      [["n", "p"], "Next or previous open doubt", (key) => this.skip(key === "n" ? 1 : -1, isOpen)],
      [
        ["f", "F"],
        "Next or previous filter",
        (key) =>
          this.filterBy(
            cycled(
              list.filters.map(({ name }) => name),
              list.filter,
              key === "f" ? 1 : -1,
            ),
          ),
      ],
      [
        ["s"],
        "Sort by doubt, time, score, speed or length",
        () => this.sortBy(cycled(list.orders, list.order, 1)),
      ],
      [["/"], "Search"],
      [["w"], "Go into the explanation", () => inspector.focusWhy()],
      [["Escape"], "Back to the list. In the editor, it drops what was typed", () => this.close()],
    ];
    const ifAllowed = (run) => (key, event) =>
      this.canChange && !event.repeat && list.listed.length && run(key);
    const changing = [
      [[" "], "Play the line", () => inspector.player.toggle()],
      [
        ["Enter", "e"],
        "Edit. Enter saves, and Shift+Enter breaks the line",
        ifAllowed(() => inspector.edit()),
      ],
      [["a"], "Approve, and go on", ifAllowed(() => inspector.approve())],
      [[..."123456789"], "Pick that candidate", ifAllowed((key) => inspector.pick(+key))],
      [["r"], "Ask for a new translation", ifAllowed(() => inspector.retranslate())],
      [["u"], "Undo the last change to this line", ifAllowed(() => changes.undo(this.selected))],
      [["Ctrl+z"], "Undo the last change to the episode", ifAllowed(() => changes.undo())],
    ];
    this.bindings = [
      ...reading,
      ...(exported ? [] : changing),
      [["?"], "These keys", () => showKeys(this.bindings)],
    ];
    bindKeys(this.bindings, this.signal);
    this.#search.addEventListener("keydown", (event) => {
      if (!event.isComposing && ["Enter", "ArrowDown", "Escape"].includes(event.key))
        this.grid.element.focus();
      if (event.key === "Escape") this.#find((event.target.value = ""));
    });
  }
}
