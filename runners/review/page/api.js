// Where the page gets what it shows: the server, or the export that it is a part of.

export const exported = JSON.parse(document.getElementById("exported").textContent);

const FROM_EXPORT = {
  episode: () => exported.sheet,
  why: ({ cue }) => exported.lines[cue],
  call: ({ id }) => exported.calls[id].map(([heading, text]) => [heading, exported.texts[text]]),
};

export async function ask(what, fields = {}) {
  if (exported) return FROM_EXPORT[what](fields);
  const body = JSON.stringify({ ask: what, ...fields });
  const response = await fetch("ask", { method: "POST", body }).catch(() => {
    throw new Error("subtroupe review is no longer running");
  });
  if (response.ok) return response.json();
  const isExplained = response.status === 400;
  throw new Error(isExplained ? (await response.json()).error : await response.text());
}

export function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Calls `refresh` now, and then whenever `pulseOf` changes or it returns true, until `signal`. */
export async function watch(pulseOf, everyMs, signal, refresh) {
  let [seen, hasMore] = await Promise.all([pulseOf(), refresh()]);
  (async () => {
    while (!signal.aborted) {
      await pause(hasMore ? 200 : everyMs);
      if (signal.aborted || document.hidden) continue;
      try {
        const pulse = await pulseOf();
        if (pulse !== seen || hasMore) [seen, hasMore] = [pulse, await refresh()];
        document.body.classList.remove("cut-off");
      } catch {
        hasMore = false;
        document.body.classList.add("cut-off");
      }
    }
  })();
}

export function link(...parts) {
  return `#/${parts.map(encodeURIComponent).join("/")}`;
}

/** Memory knows a cue by its number in the source. */
export function linkToSource({ series, language }, episode, cue) {
  return link("episode", series, language, episode, `s${cue || 1}`);
}
