// The bar above every view.

import { exported, link } from "api";
import { fill, h } from "dom";
import { icon, iconButton } from "widgets";

const trail = h("nav.trail", { "aria-label": "You are here" });
const tools = h(".tools");

export const bar = h(
  "header.bar",
  h(
    exported ? "span.brand" : "a.brand",
    { href: !exported && link(), "aria-label": "All series" },
    icon("logo"),
    h("span", "subtroupe"),
  ),
  trail,
  h("span.badge.kind-untranslated.offline", "Not connected"),
  tools,
  iconButton("theme", "Light or dark", switchTheme),
);

/** Each crumb is a name and, perhaps, where it leads. */
export function setBar(crumbs, ...controls) {
  fill(
    trail,
    crumbs.map(([name, href]) =>
      h(href && !exported ? "a" : "span", { href: !exported && href, dir: "auto" }, name),
    ),
  );
  fill(tools, controls);
  document.title = [...crumbs.map(([name]) => name), "subtroupe"].join(" · ");
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}
