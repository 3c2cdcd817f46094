// Why a cue came out as it did, from the outcome back to what the troupe knew.

import { ask, exported, linkToSource } from "api";
import { fill, h, inLanguage, styled } from "dom";
import { capital, clock, count, roleName, usd } from "format";
import { button, icon, scoreBadge } from "widgets";

export function explanation(line, review) {
  if (!line.sentences.length) return h("p.quiet", `It was copied, as ${line.copied_as}.`);
  const numbers = { next: 1 };
  return line.sentences.map((told, place) => {
    const { sentence } = told;
    const isWhole = line.sentences.length === 1 && sentence.cues.length === 1;
    const spread =
      sentence.cues.length > 1
        ? `One sentence in ${sentence.cues.length} cues`
        : `Speaker ${place + 1}`;
    const pick = (text) => review.changes.pick(line.cue, place, text);
    return h(
      "article",
      !isWhole &&
        section(spread, h("p", inLanguage(review.sheet.source_language), styled(sentence.text))),
      told.cause && section("Translated again", h("p", { dir: "auto" }, capital(told.cause))),
      section(
        "Revisions",
        told.revisions.map((revision) => revised(revision, review.sheet.language)),
      ),
      section("Candidates", candidates(told, review, numbers, pick)),
      section("Turned down", setbacks(told.setbacks)),
      section("Dictionary", (told.senses ?? []).map(sense)),
      section("Picture", frames(told.frames ?? [])),
      section("Memory", list(remembered(told, review))),
      section(
        "Set-ups and pay-offs",
        list(told.links.map((link) => linked(link, sentence, review))),
      ),
      section("Brief and route", facts(briefed(told))),
      section("Learned", list((told.lessons ?? []).map(lesson))),
      section("Tools", told.tools.map(tool)),
      section(
        "Calls",
        (told.calls ?? []).map((each) => call(each, review.address)),
        madeWith(told),
      ),
    );
  });
}

function section(title, ...content) {
  const body = h("div", content);
  return body.firstChild && h("section", h("h3", title), body);
}

function list(items) {
  return (
    items.length > 0 &&
    h(
      "ul.entries",
      items.map((item) => h("li", item)),
    )
  );
}

function facts(pairs) {
  return h(
    "dl.pairs",
    pairs
      .filter((pair) => pair?.[1])
      .map(([name, value]) => [h("dt", name), h("dd", { dir: "auto" }, value)]),
  );
}

/** Translators who wrote the same words share a card. */
function candidates(told, review, numbers, pick) {
  const byText = [...Map.groupBy(told.candidates, (candidate) => candidate.text)];
  return byText.map(([text, same], rank) => {
    const [{ score, critique, findings = [] }] = same;
    const number = numbers.next++;
    const authors = [
      ...new Set(same.map((each) => each.translator + (each.attempt > 1 ? " (rescue)" : ""))),
    ];
    const isInUse = text === told.final;
    const use =
      review.canChange &&
      !isInUse &&
      button("Use", () => pick(text), { key: number < 10 && String(number), "data-pick": number });
    return h(
      ".candidate",
      { class: isInUse && "chosen" },
      h(
        "header",
        scoreBadge(score),
        h(
          "span.quiet",
          authors.join(", "),
          rank === 0 && byText.length > 1 && " · the judge’s choice",
        ),
        isInUse && h("span.settled", icon("check"), "In use"),
        use,
      ),
      h("p.words", inLanguage(review.sheet.language), styled(text)),
      critique && h("p.remark", { dir: "auto" }, capital(critique)),
      findings.map((finding) => h("p.remark.over", { dir: "auto" }, capital(finding.detail))),
    );
  });
}

function revised({ role, note, diff }, language) {
  const pieces = diff.map(([sign, text]) =>
    sign === "=" ? text : h(sign === "-" ? "del" : "ins", text),
  );
  return h(
    ".revision",
    h("p.words", inLanguage(language), pieces),
    h("p.remark", h("b", capital(roleName(role))), note && [" · ", h("bdi", note)]),
  );
}

function setbacks(all) {
  const distinct = new Map(all.map((each) => [JSON.stringify(each), each]));
  const one = ({ role, reason, text }) =>
    h(
      "div",
      text && h("p", { dir: "auto" }, h("s", text)),
      h("p.remark", h("b", capital(roleName(role))), ` · ${reason}`),
    );
  return list([...distinct.values()].map(one));
}

export function origin({ episode, cue, origin: by }, address, here = null) {
  const mine = { user: "your word", glossary: "your glossary" }[by];
  if (!episode) return h("span.origin", mine ?? roleName(by));
  const label = cue ? `${episode} · cue ${cue}` : episode;
  const title = `From ${mine ?? `the ${roleName(by)}`}`;
  // An export holds one episode.
  const isReachable = !exported || episode === here;
  return h(
    isReachable ? "a.origin" : "span.origin",
    { href: isReachable && linkToSource(address, episode, cue), title },
    label,
  );
}

function remembered(told, { address, sheet }) {
  const from = (evidence) => origin(evidence, address, sheet.episode);
  const entry = (kind, content, evidence) => [
    h("span.kind", kind),
    h("span", content),
    evidence && from(evidence),
  ];
  const known = ({ row, evidence }) => {
    const details = [row.gender !== "unknown" && row.gender, row.note].filter(Boolean).join("; ");
    const names = [
      h("bdi", row.source.replace(" > ", " to ")),
      row.source && row.target && (row.kind === "address" ? ": " : " → "),
      row.target && h("b", h("bdi", row.target)),
    ];
    return entry(row.kind, [names, details && h("bdi.quiet", ` ${details}`)], evidence);
  };
  return [
    ...told.memory.map(known),
    ...told.conflicts.map((each) =>
      entry(
        "conflict",
        [
          h("b", h("bdi", each.kept)),
          ", not ",
          h("bdi", each.other),
          h("span.quiet", `, as ${each.ruling}`),
        ],
        each.evidence,
      ),
    ),
    ...told.examples.map((each) =>
      entry(
        "like line",
        [h("bdi", styled(each.source)), " → ", h("bdi", styled(each.text))],
        each.evidence,
      ),
    ),
    ...(told.instructions ? [entry("your wishes", h("bdi", told.instructions))] : []),
  ];
}

function linked(link, sentence, { address, sheet }) {
  const setsUp = link.set_up.episode === sheet.episode && link.set_up.sentence === sentence.id;
  const other = setsUp ? link.pay_off : link.set_up;
  return [
    h("span.kind", setsUp ? "sets up" : "pays off"),
    h(
      "span",
      h("bdi", styled(other.wording || other.source)),
      h("bdi.quiet", ` ${link.kind}${setsUp ? `: ${link.keep}` : ""}`),
    ),
    origin({ ...other, origin: "memory-keeper" }, address, sheet.episode),
  ];
}

function briefed({ sentence, scene, pointers, route, flags = [] }) {
  return [
    ["Scene", scene],
    ...pointers.map((pointer) => [capital(pointer.kind), pointer.note]),
    ["Budget", `${sentence.max_chars} characters in ${sentence.seconds.toFixed(1)} s`],
    route && ["Route", capital(route.kind) + (route.reason && `, because ${route.reason}`)],
    route && ["Drafted by", route.translators.join(", ")],
    ["May use", flags.join("; ")],
  ];
}

function lesson([text, { epoch, reason }]) {
  return [
    h("span.kind", epoch ? `epoch ${epoch}` : "policy"),
    h("span", h("bdi", text), reason && h("bdi.quiet", ` ${reason}`)),
  ];
}

function sense({ note, cited }) {
  const credit = [cited.source, cited.licence].filter(Boolean).join(", ");
  const summary = [
    h("span", h("b", h("bdi", cited.word)), " ", h("bdi", note)),
    h("span.quiet", credit),
  ];
  return h("details", h("summary", summary), h("pre", { dir: "auto" }, cited.text));
}

function frames(all) {
  const frame = ({ at_ms, jpeg }) => {
    const at = clock(at_ms, { exact: true });
    const picture = h("img", { src: `data:image/jpeg;base64,${jpeg}`, alt: `The frame at ${at}` });
    return h("figure", picture, h("figcaption.quiet", at));
  };
  return all.length > 0 && h(".frames", all.map(frame));
}

function tool({ role, tool: name, arguments: given, result }) {
  const summary = [h("code", name), h("span.quiet", { dir: "auto" }, given || role)];
  return result ? h("details", h("summary", summary), h("pre", result)) : h("p.tool", summary);
}

function call({ id, role, sentences, seconds, usd: cost }, { series }) {
  const parts = h("div");
  const ontoggle = async () => {
    if (!parts.firstChild)
      fill(
        parts,
        (await ask("call", { series, id })).map(([heading, text]) => [
          h("h4", heading),
          h("pre", { tabindex: 0 }, text),
        ]),
      );
  };
  const figures = `${count(sentences, "sentence")} · ${seconds.toFixed(1)} s · ${usd(cost)}`;
  return h(
    "details",
    { ontoggle },
    h("summary", h("span", capital(roleName(role))), h("span.quiet", figures)),
    parts,
  );
}

function madeWith({ model, edition, prompt_version: prompts, usd: cost }) {
  if (cost == null) return null;
  return h(
    "p.remark",
    `${model} · edition ${edition} · prompts ${prompts} · this line’s share ${usd(cost)}`,
  );
}
