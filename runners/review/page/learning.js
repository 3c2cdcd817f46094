// What learning did: marks by epoch, each proposal with its ruling, and the prompts and routes now.

import { ask } from "api";
import { fill, h } from "dom";
import { capital, count, percent } from "format";
import { plot } from "plot";
import { seriesHeading } from "series";
import { empty, icon, table } from "widgets";

export async function showLearning({ main, signal, series, language }) {
  const [overview, policy, builtIn] = await Promise.all([
    ask("overview", { series }),
    ask("policy", { series, language }),
    ask("policy", { series, language, version: 0 }),
  ]);
  if (signal.aborted) return;
  const { epochs, training } = policy;
  const section = (title, note, content) =>
    h("section", h("h2", title, h("span.quiet", note)), content);
  const version = policy.version
    ? `version ${policy.version}, against the built-in one`
    : "built in";
  const from = training.length > 1 ? `${training[0]} to ${training.at(-1)}` : training[0];
  const history = epochs.length
    ? [
        section(
          "Marks by epoch",
          `each translator’s first drafts of ${from}, before that epoch’s proposal`,
          h(".card", plot(epochs)),
        ),
        section(
          "Proposals",
          `${epochs.filter((epoch) => epoch.adopted).length} of ${epochs.length} adopted`,
          h(".stack", epochs.map(proposal)),
        ),
      ]
    : h(
        ".card",
        empty(
          "Nothing has been learned yet",
          "With a chat model, a series learns once it has four episodes that are long enough. Or run ",
          h("code", "subtroupe learn"),
          ".",
        ),
      );
  const prompts = Object.keys(policy.rules).map((name) =>
    prompt(name, builtIn.rules[name], policy.rules[name]),
  );
  const sections = h(
    ".sections",
    history,
    section("Prompts", version, h(".stack", prompts)),
    section("Routes", version, routes(builtIn, policy)),
  );
  fill(main, h(".page", seriesHeading(overview, "learning", language), sections));
}

function diffLine(sign, ...content) {
  return h(
    "li",
    { class: { "+": "added", "-": "removed" }[sign], "data-sign": sign.replace("-", "−") },
    h("span", { dir: "auto" }, content),
  );
}

function proposal({ number, adopted, changes, refused, reason, comparison }) {
  const [look, outcome] = adopted
    ? ["adopted", "Adopted"]
    : changes.length
      ? ["kind-untranslated", "Rejected"]
      : ["", "No change"];
  const fact = (label, value) => h("div", h("dt", label), h("dd", value));
  return h(
    ".card.proposal",
    { class: !adopted && "rejected" },
    h(
      "header",
      h("h3", `Epoch ${number}`),
      h("span.badge", { class: look }, outcome),
      h("span.quiet", capital(reason)),
    ),
    changes.length > 0 &&
      h(
        "ul.diff",
        changes.map((change) => diffLine(change[0], capital(change.slice(2)))),
      ),
    refused.map((refusal) => h("p.quiet", { dir: "auto" }, `Beyond the limits: ${refusal}`)),
    comparison &&
      h(
        "dl.facts",
        fact("Blind test", count(comparison.lines, "line")),
        fact("Won", String(comparison.won)),
        fact("Lost", String(comparison.lost)),
        fact(
          "Mean gain",
          comparison.gain.toLocaleString("en", {
            signDisplay: "exceptZero",
            maximumFractionDigits: 2,
          }),
        ),
        fact(
          "By chance",
          comparison.p_value < 0.001 ? "p < 0.001" : `p = ${comparison.p_value.toFixed(3)}`,
        ),
        fact("Cost, against before", percent(comparison.cost_ratio)),
      ),
  );
}

function prompt(translator, old, now) {
  const lacking = (rules, rule) => !rules.some((other) => other.text === rule.text);
  const [gone, come] = [
    old.filter((rule) => lacking(now, rule)),
    now.filter((rule) => lacking(old, rule)),
  ];
  const why = (rule) =>
    h(
      "span.quiet",
      ` ${[rule.epoch && `Epoch ${rule.epoch}`, rule.reason].filter(Boolean).join(": ")}`,
    );
  const changed = gone.length + come.length > 0;
  return h(
    "details.card.prompt",
    { open: changed },
    h(
      "summary",
      h("h3", capital(translator)),
      h(
        "span.quiet",
        changed
          ? `${come.length} added, ${gone.length} removed`
          : `${count(now.length, "rule")}, unchanged`,
      ),
    ),
    h(
      "ul.diff",
      gone.map((rule) => diffLine("-", rule.text)),
      now.map((rule) =>
        come.includes(rule) ? diffLine("+", rule.text, why(rule)) : diffLine("", rule.text),
      ),
    ),
  );
}

function routes(builtIn, policy) {
  const translators = Object.keys(policy.rules);
  const row = ([kind, now]) => {
    const old = builtIn.routes[kind];
    const change = (list, name) =>
      ["removed", "", "added"][now[list].includes(name) - old[list].includes(name) + 1];
    const seat = (name) => {
      const [drafts, changed] = [now.translators.includes(name), change("translators", name)];
      return h(
        "td.seat",
        { class: changed },
        drafts && icon("check"),
        changed,
        drafts && !changed && h("span.unseen", "drafts"),
      );
    };
    const tool = (name) =>
      h(
        { removed: "del", added: "ins" }[change("tools", name)] ?? "span",
        name.replaceAll("_", " "),
      );
    const tools = [...new Set([...old.tools, ...now.tools])].map((name, place) => [
      place > 0 && ", ",
      tool(name),
    ]);
    return h(
      "tr",
      { title: now.reason },
      h("td.name", capital(kind)),
      translators.map(seat),
      h("td.quiet.toolset.wide", tools),
    );
  };
  return table(
    ["Sentences", ...translators.map(capital), ["Tools", "wide"]],
    Object.entries(policy.routes).map(row),
    { class: "routes" },
  );
}
