// The small parts that every view shares.

import { fill, h, svg } from "dom";
import { KINDS, capital } from "format";

const ICONS = {
  check: "M3 8.5l3.2 3.2L13 4.5",
  close: "M4 4l8 8M12 4l-8 8",
  down: "M4 6l4 4 4-4",
  keys: "M1.5 4h13v8h-13zM4 6.5h.1M6.7 6.5h.1M9.3 6.5h.1M12 6.5h.1M5 9.5h6",
  logo: "M3 3h10a2 2 0 012 2v6a2 2 0 01-2 2H3a2 2 0 01-2-2V5a2 2 0 012-2zM4 8h8M5.5 10.5h5",
  pen: "M2.5 13.5l.7-3L11 2.7 13.3 5l-7.8 7.8zM9.5 4.2l2.3 2.3",
  play: "M5 3l8 5-8 5z",
  plus: "M8 3v10M3 8h10",
  redo: "M13 8a5 5 0 11-1.7-3.8M13 2v3h-3",
  search: "M11.5 7a4.5 4.5 0 11-9 0 4.5 4.5 0 019 0zM10.3 10.3L14 14",
  theme: "M14 8A6 6 0 112 8a6 6 0 0112 0zM8 2v12M8 5.5h5.2M8 8h6M8 10.5h5.2",
  undo: "M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 010 7H6",
  up: "M4 10l4-4 4 4",
};

export function icon(name) {
  return svg(
    "svg.icon",
    { viewBox: "0 0 16 16", "aria-hidden": "true" },
    svg("path", { d: ICONS[name] }),
  );
}

export function button(label, onclick, { look = "", icon: name, key, ...more } = {}) {
  const parts = [name && icon(name), label, key && h("kbd", { "aria-hidden": "true" }, key)];
  return h("button.button", { type: "button", class: look, onclick, ...more }, parts);
}

export function iconButton(name, label, onclick, more = {}) {
  return button("", onclick, {
    look: "bare",
    icon: name,
    title: label,
    "aria-label": label,
    ...more,
  });
}

export function doubtBadge(kind, more = {}, label = KINDS[kind]) {
  return h("span.badge", { class: `kind-${kind}`, ...more }, label);
}

export function scoreBadge(score) {
  if (score == null) return h("span.score", "–");
  return h(
    "span.score",
    { class: score < 7 ? "bad" : score < 8 ? "weak" : "good" },
    score.toFixed(1),
  );
}

export function meter(share, label) {
  const bar = h("span", { style: { width: `${share * 100}%` } });
  const roles = {
    role: "progressbar",
    "aria-label": label,
    "aria-valuenow": Math.round(share * 100),
  };
  return h("span.meter", roles, bar);
}

export function searchBox(placeholder, oninput) {
  const input = h("input", { type: "search", placeholder, "aria-label": placeholder, dir: "auto" });
  input.addEventListener("input", () => oninput(input.value.trim()));
  return h("label.search", icon("search"), input, h("kbd", "/"));
}

/** Each column is a heading, or a heading and its classes. */
export function table(columns, rows, more = {}) {
  const heading = (column) =>
    Array.isArray(column) ? h(`th.${column[1]}`, column[0]) : h("th", column);
  const whole = h("table", more, h("thead", h("tr", columns.map(heading))), h("tbody", rows));
  return h(".card.scrolls", whole);
}

export function empty(title, ...explanation) {
  return h(".empty", h("h2", title), h("p", explanation));
}

const toasts = h(".toasts", { "aria-live": "polite" });

export function toast(message, { isError = false, action = null } = {}) {
  const close = () => shown.remove();
  const shown = h(
    ".toast",
    { class: isError && "error", role: isError ? "alert" : "status" },
    h("span", capital(message)),
    action && button(action.label, () => (close(), action.run()), { look: "bare" }),
    isError && iconButton("close", "Dismiss", close),
  );
  // An error outlasts later news, or someone who works fast would miss it.
  const errors = [...toasts.querySelectorAll(".error")].filter(
    (old) => old.textContent !== shown.textContent,
  );
  document.body.append(fill(toasts, errors.slice(-2), shown));
  setTimeout(close, isError ? 30_000 : 6000);
}

export function dialog(title, ...content) {
  const close = iconButton("close", "Close", () => shown.close());
  const shown = h(
    "dialog",
    { "aria-label": title, onclose: () => shown.remove() },
    content,
    h("header", h("h2", title), close),
  );
  document.body.append(shown);
  shown.showModal();
  return shown;
}

export function field(label, control, hint = "") {
  return h("label.field", h("span", label), control, hint && h("small", hint));
}
