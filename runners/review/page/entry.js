// Changes one entry of memory, showing first which finished lines that reaches and what it costs.

import { ask, link, pause } from "api";
import { fill, h, inLanguage, styled } from "dom";
import { capital, count, figure, sum, usd } from "format";
import { button, dialog, field, toast } from "widgets";

const MOST_LINES = 100;
const TYPING_MS = 250;
const FIELDS = {
  term: { source: "Source", target: "Rendering", note: "Note" },
  character: {
    source: "Name",
    gender: "Gender",
    aliases: "Also called",
    note: "Voice",
    since: "From",
  },
  address: { source: "Who > whom", target: "Form", since: "From" },
  forbidden: { source: "For the source", target: "Never write", note: "Note" },
  fact: { source: "Subject", note: "Fact", since: "From" },
  idiom: { source: "Source", target: "Rendering", note: "Situation" },
};
const CHOICES = { Gender: ["unknown", "female", "male", "other"], Form: ["formal", "informal"] };
const HINTS = {
  aliases: "With semicolons between",
  since: "As in S01E03:32. Empty: from the start",
};

export function editEntry(address, into, entry, onSaved) {
  const isNew = !entry.origin;
  const controls = Object.entries(FIELDS[entry.kind]).map(([name, label]) => [
    name,
    label,
    control(name, label, entry, into, isNew),
  ]);
  const row = () => ({
    kind: entry.kind,
    ...Object.fromEntries(controls.map(([name, , input]) => [name, input.value])),
  });
  const preview = h(
    ".preview",
    { "aria-live": "polite" },
    h("p.quiet", "The finished lines that a change reaches are listed here."),
  );
  let edits = 0;
  let previewing;

  const save = async (request) => {
    await ask("remember", { ...address, ...request });
    shown.close();
    toast(request.remove ? "removed" : "saved");
    await onSaved();
  };
  const orSay = (run) => () =>
    run().catch((error) => fill(preview, h("p.over", capital(error.message))));
  const saveOnly = button(
    "Save",
    orSay(() => save({ row: row() })),
    { disabled: true },
  );
  const saveAndRedo = button(
    "Save and redo",
    () => redo({ ...address, row: row() }, into, shown, preview, onSaved),
    { look: "primary", disabled: true },
  );
  const remove =
    !isNew &&
    button(
      "Remove",
      orSay(() => save({ row: entry, remove: true })),
      { look: "danger" },
    );

  const oninput = async () => {
    const edit = ++edits;
    saveOnly.disabled = saveAndRedo.disabled = true;
    await pause(TYPING_MS);
    // In a long series one takes a while, so they go one at a time, and Save does not wait.
    if (edit !== edits) return;
    saveOnly.disabled = false;
    fill(preview, h("p.quiet", "Finding the lines that this reaches…"));
    await previewing;
    if (edit !== edits) return;
    previewing = ask("redo", { ...address, row: row(), dry_run: true }).catch((error) => error);
    const report = await previewing;
    if (edit !== edits) return;
    saveAndRedo.disabled = !report.plans?.length;
    fill(
      preview,
      report instanceof Error
        ? h("p.over", capital(report.message))
        : reached(report, address, into),
    );
  };
  const form = h(
    ".form",
    { oninput },
    controls.map(([name, label, input]) => field(label, input, HINTS[name])),
  );
  const shown = dialog(
    isNew ? `A new ${entry.kind}` : entry.source || entry.target,
    form,
    preview,
    h("footer", remove, h("span"), saveOnly, saveAndRedo),
  );
  form.addEventListener("keydown", ({ key, isComposing, target }) => {
    // It only leads on to a button, since nothing should be bought by habit.
    if (key === "Enter" && !isComposing && target.matches("input")) {
      setTimeout(() => (saveAndRedo.disabled ? saveOnly : saveAndRedo).focus());
    }
  });
  shown.classList.add("broad");
  form.querySelector("input:not([readonly]), select").focus();
}

export function showOutdated(address, into, report, onDone) {
  const preview = h(".preview", reached(report, address, into));
  const go = button("Redo them", () => redo(address, into, shown, preview, onDone), {
    look: "primary",
    disabled: !report.plans.length,
  });
  const shown = dialog("Lines that no longer follow memory", preview, h("footer", h("span"), go));
  shown.classList.add("broad");
}

function control(name, label, entry, into, isNew) {
  const value = entry[name] ?? "";
  if (label in CHOICES)
    return h(
      "select",
      CHOICES[label].map((choice) => h("option", { selected: choice === value }, choice)),
    );
  // These say which entry it is: another would be added beside this one.
  const isKey = name === "source" || (name === "target" && entry.kind === "forbidden");
  return h("input", {
    value,
    readonly: isKey && !isNew,
    ...(name === "target" ? inLanguage(into) : { dir: "auto" }),
  });
}

async function redo(request, into, shown, preview, onDone) {
  const footer = shown.querySelector("footer");
  const buttons = [...footer.childNodes];
  shown.querySelector(".form")?.setAttribute("inert", "");
  fill(footer, h("span.badge.live", "Translating…"));
  try {
    const report = await ask("redo", { ...request, dry_run: false });
    if (report.stopped) throw new Error(`stopped: ${report.stopped}`);
    fill(preview, reached(report, request, into, { isDone: true }));
    fill(
      footer,
      h("span"),
      button("Done", () => shown.close(), { look: "primary" }),
    );
    footer.lastChild.focus();
  } catch (error) {
    shown.querySelector(".form")?.removeAttribute("inert");
    preview.prepend(h("p.over", { role: "alert" }, capital(error.message)));
    fill(footer, buttons);
    if (!shown.open) toast(error.message, { isError: true });
  }
  await onDone();
}

function reached(report, { series, language }, into, { isDone = false } = {}) {
  const lines = report.files.flatMap((file) => file.changes.map((change) => ({ file, change })));
  const left = report.files
    .filter((file) => file.message)
    .map((file) => h("p.over", `${file.episode} is left as it is: ${file.message}`));
  if (!lines.length && !left.length)
    return h(
      "p.quiet",
      "No finished line has to change. Corrected lines and locked episodes never do.",
    );
  const cost = isDone ? report.spend.usd : sum(report.plans.map((plan) => plan.estimate.usd));
  const episodes = count(new Set(lines.map(({ file }) => file.episode)).size, "episode");
  const line = ({ file, change }) =>
    h(
      "li",
      h(
        "a.origin",
        {
          href: link("episode", series, language, file.episode, change.cues[0]),
          title: change.cause,
        },
        `${file.episode} · cue ${change.cues[0]}`,
      ),
      h("span.quiet", { dir: "auto" }, styled(change.source)),
      h(
        "span",
        inLanguage(into),
        change.after && change.after !== change.before
          ? [h("del", styled(change.before)), h("br"), h("ins", styled(change.after))]
          : styled(change.before),
      ),
    );
  return [
    h(
      "p",
      h("b", `${isDone ? "Redid" : "This reaches"} ${count(lines.length, "line")} in ${episodes}`),
      cost ? `, for ${isDone ? "" : "about "}${usd(cost)}.` : ", at no cost.",
    ),
    h("p.quiet", "A line that you have corrected is not changed, but flagged if it breaks a term."),
    left,
    h("ul.reached", lines.slice(0, MOST_LINES).map(line)),
    lines.length > MOST_LINES && h("p.quiet", `And ${figure(lines.length - MOST_LINES)} more.`),
  ];
}
