// Each translator's mean mark, epoch by epoch.

import { fill, h, svg } from "dom";
import { capital, count } from "format";

const HEIGHT = 240;
const MARGIN = { left: 44, right: 24, top: 16, bottom: 44 };

export function plot(epochs) {
  const points = epochs.flatMap((epoch, place) =>
    epoch.standings.filter((each) => !each.route).map((each) => ({ ...each, place })),
  );
  if (!points.length) return h("p.quiet", "No draft was marked.");
  const lines = [...Map.groupBy(points, (point) => point.translator)].sort(
    ([, a], [, b]) => b.at(-1).mean - a.at(-1).mean,
  );
  const figure = svg("svg", {
    height: HEIGHT,
    role: "img",
    "aria-label": "Mean mark by epoch, for each translator",
  });
  const frame = h(".axes", figure);
  // Drawn at its real size, so that its letters do not shrink with the window.
  new ResizeObserver(() => fill(figure, drawing(epochs, lines, frame.clientWidth))).observe(frame);
  const entry = ([name, own], tone) =>
    h("li", { class: `tone-${tone}` }, capital(name), h("b", own.at(-1).mean.toFixed(2)));
  return h(".plot", frame, h("ul.legend", lines.map(entry)));
}

function drawing(epochs, lines, width) {
  const means = lines.flatMap(([, points]) => points.map((point) => point.mean));
  const step =
    [0.1, 0.25, 0.5, 1, 2].find((size) => Math.max(...means) - Math.min(...means) <= 4 * size) ?? 2;
  const low = Math.max(Math.ceil(Math.min(...means) / step - 1), 0) * step;
  const high = Math.min(Math.floor(Math.max(...means) / step + 1) * step, 10);
  const x = (place) =>
    MARGIN.left + ((place + 0.5) / epochs.length) * (width - MARGIN.left - MARGIN.right);
  const y = (mark) =>
    MARGIN.top + ((high - mark) / (high - low)) * (HEIGHT - MARGIN.top - MARGIN.bottom);
  const ticks = Array.from(
    { length: Math.round((high - low) / step) + 1 },
    (_, place) => low + place * step,
  );
  const tick = (mark) => [
    svg("line", { x1: MARGIN.left, x2: width - MARGIN.right, y1: y(mark), y2: y(mark) }),
    svg(
      "text",
      { x: MARGIN.left - 8, y: y(mark) + 4, "text-anchor": "end" },
      mark.toFixed(step === 0.25 ? 2 : 1),
    ),
  ];
  const label = (epoch, place) => [
    svg(
      "text",
      { x: x(place), y: HEIGHT - 22, "text-anchor": "middle" },
      epochs.length > 6 ? String(epoch.number) : `Epoch ${epoch.number}`,
    ),
    epoch.adopted &&
      svg(
        "text.adopted",
        { x: x(place), y: HEIGHT - 6, "text-anchor": "middle" },
        epochs.length > 6 ? "✓" : "adopted",
      ),
  ];
  const dot = (point) =>
    svg(
      "circle",
      { cx: x(point.place), cy: y(point.mean), r: 4 },
      svg(
        "title",
        `${capital(point.translator)}: ${point.mean.toFixed(2)}, over ${count(point.drafts, "draft")}`,
      ),
    );
  const line = ([, points], tone) =>
    svg(
      "g",
      { class: `tone-${tone}` },
      svg("polyline", {
        points: points.map((point) => `${x(point.place)},${y(point.mean)}`).join(" "),
      }),
      points.map(dot),
    );
  return [ticks.map(tick), epochs.map(label), lines.map(line)];
}
