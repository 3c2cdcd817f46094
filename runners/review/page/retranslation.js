// Asks for a note, and says what a new translation would cost.

import { ask } from "api";
import { fill, h, inLanguage, styled } from "dom";
import { capital, usd } from "format";
import { button, dialog, field } from "widgets";

export function askForNote(review, row) {
  const { sheet, list, changes, address } = review;
  const note = h("textarea", {
    rows: 3,
    maxlength: 2000,
    dir: "auto",
    autofocus: true,
    placeholder: "More formal. She is speaking to her employer.",
  });
  note.value = changes.notes.get(row.cue) ?? "";
  const cost = h("span.quiet");
  const hint = h("small");
  const send = () => {
    shown.close();
    changes.retranslate(row.cue, note.value);
  };
  note.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      send();
    }
  });
  const said = (name, language) =>
    h(
      "p",
      inLanguage(language),
      styled(
        list
          .groupOf(row.cue)
          .map((each) => each[name])
          .join(" ")
          .replaceAll("\n", " "),
      ),
    );
  const shown = dialog(
    `Translate cue ${row.cue} again`,
    h(".quoted", said("source", sheet.source_language), said("text", sheet.language)),
    field("What should be different?", note),
    hint,
    h(
      "footer",
      cost,
      button("Cancel", () => shown.close()),
      button("Translate", send, { look: "primary", key: "↵" }),
    ),
  );
  ask("quote", { ...address, cue: row.cue }).then(
    ({ plans: [plan], files: [file] }) => {
      const isOffline = plan.model.startsWith("offline:");
      const others = file.changes.filter((change) => !change.cues.includes(row.cue)).length;
      fill(
        cost,
        isOffline ? "No cost" : `About ${usd(plan.estimate.usd)}`,
        others > 0 && `, with ${others} more that memory has outdated`,
      );
      fill(
        hint,
        isOffline
          ? "The offline model cannot read a note. It offers its next best wording."
          : "The troupe is told that you turned this wording down. The note holds for the line from now on.",
      );
    },
    (error) => fill(cost, h("span.over", capital(error.message))),
  );
}
