// Which of an episode's cues are listed, and in what order. A sentence's cues stay together.

import { untagged } from "dom";
import { KINDS } from "format";

export const SHORTLIST = 30;

const most = (rows, name) => Math.max(...rows.map((row) => row[name]));

const ORDERS = {
  doubt: (rows) => -weightOf(rows),
  time: (rows) => rows[0].cue,
  score: (rows) => rows[0].score ?? Infinity,
  speed: (rows) => -most(rows, "speed"),
  length: (rows) => -most(rows, "width"),
};

export function sourceCueOf(row) {
  return row.is_unpaired ? null : (row.source_cue ?? row.cue);
}

export function openDoubts(row) {
  return row.doubts ?? [];
}

export function weightOf([first]) {
  return first.weight ?? 0;
}

const FILTERS = {
  first: ["Start here", (rows) => weightOf(rows) > 0],
  open: ["All doubts", (rows) => weightOf(rows) > 0],
  ...Object.fromEntries(
    Object.entries(KINDS).map(([kind, label]) => [
      kind,
      [label, (rows) => rows.flatMap(openDoubts).some((doubt) => doubt.kind === kind)],
    ]),
  ),
  reviewed: ["Reviewed", (rows) => rows.some((row) => row.state)],
  all: ["All cues", () => true],
};

export class Worklist {
  filter = "first";
  order = "doubt";
  words = "";
  /** The cues' numbers. They stay listed as they are settled, so that nothing moves under the hand. */
  listed = [];

  setRows(rows) {
    this.rows = rows;
    this.groups = Map.groupBy(rows, (row) => row.group);
  }

  row(cue) {
    return this.rows[cue - 1];
  }

  groupOf(cue) {
    return this.groups.get(this.row(cue).group);
  }

  isOpen(cue) {
    return weightOf(this.groupOf(cue)) > 0;
  }

  /** Each with its label and its count, less those that would list nothing. */
  get filters() {
    const counted = Object.entries(FILTERS).map(([name, [label]]) => ({
      name,
      label,
      lines: name === "all" ? this.rows.length : this.#passing(name).length,
    }));
    const isShort = counted[1].lines <= SHORTLIST;
    return counted.filter(
      ({ name, lines }) => name === this.filter || (lines && !(name === "open" && isShort)),
    );
  }

  get orders() {
    return Object.keys(ORDERS);
  }

  /** What to mark in a cue, if words are being searched for. */
  get pattern() {
    const words = this.words
      .split(/\s+/)
      .map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
    return this.words ? new RegExp(`(${words.join("\\s+")})`, "iu") : null;
  }

  relist() {
    const matches = this.#matcher();
    const groups = this.#passing(this.filter).filter(matches);
    this.listed = sorted(groups, ORDERS[this.order]).flatMap((rows) => rows.map((row) => row.cue));
  }

  /** How many of the listed sentences need nothing more, and of how many. */
  get progress() {
    const firsts = this.listed.filter((cue) => this.row(cue).group === cue);
    return [firsts.filter((cue) => !this.isOpen(cue)).length, firsts.length];
  }

  #passing(filter) {
    const groups = [...this.groups.values()].filter(FILTERS[filter][1]);
    return filter === "first" ? sorted(groups, ORDERS.doubt).slice(0, SHORTLIST) : groups;
  }

  #matcher() {
    const { pattern, words } = this;
    if (!pattern) return () => true;
    if (/^#\d+$/.test(words)) return (rows) => rows.some((row) => `#${row.cue}` === words);
    const [, hours = 0, minutes, seconds] = words.match(/^(?:(\d+):)?(\d+):(\d\d)$/) ?? [];
    const ms = ((hours * 60 + +minutes) * 60 + +seconds) * 1000;
    const has = (rows, name) =>
      pattern.test(untagged(rows.map((row) => row[name] ?? "").join(" ")));
    return (rows) =>
      rows.some((row) => row.start_ms < ms + 1000 && ms < row.end_ms) ||
      ["source", "text", "speaker"].some((name) => has(rows, name));
  }
}

function sorted(groups, keyOf) {
  const keyed = groups.map((rows) => [keyOf(rows), rows]);
  return keyed.sort(([a], [b]) => a - b || 0).map(([, rows]) => rows);
}
