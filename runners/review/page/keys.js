// The keyboard, and the list that tells of it.

import { h } from "dom";
import { dialog } from "widgets";

const SHOWN = {
  ArrowDown: "↓",
  ArrowUp: "↑",
  " ": "Space",
  Escape: "Esc",
  PageDown: "PgDn",
  PageUp: "PgUp",
};

export function isTyping({ target }) {
  return target.closest?.("input, textarea, select, dialog") != null;
}

/** Each binding is its keys, what they do in words, and the function, which is given the key. */
export function bindKeys(bindings, signal) {
  const listener = (event) => {
    const isCapital = /^[A-Z]$/.test(event.key) && !event.shiftKey; // Caps Lock is on.
    const key =
      (event.ctrlKey || event.metaKey ? "Ctrl+" : "") +
      (isCapital ? event.key.toLowerCase() : event.key);
    const activates =
      ["Enter", " "].includes(key) && event.target.closest?.("button, a, summary, video");
    const run = bindings.find(([keys]) => keys.includes(key))?.[2];
    if (run && !activates && !event.altKey && !isTyping(event)) {
      event.preventDefault();
      run(key, event);
    }
  };
  addEventListener("keydown", listener, { signal });
}

export function showKeys(bindings) {
  const names = (keys) =>
    keys.length > 4 ? [`${keys[0]}–${keys.at(-1)}`] : keys.map((key) => SHOWN[key] ?? key);
  const rows = bindings.map(([keys, does]) => [
    h(
      "dt",
      names(keys).map((name) => h("kbd", name)),
    ),
    h("dd", does),
  ]);
  dialog("Keys", h("dl.keys", rows));
}
