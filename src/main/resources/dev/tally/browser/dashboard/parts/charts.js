// Draws measures over days or hours. Colours come from the style sheet at each draw, so they follow the theme.
import { fill, h } from "../dom.js";
import { VIEWS, VISITORS } from "../measures.js";
import uPlot from "../uplot.js";
import { number } from "../words.js";

const HEIGHT = 220;
const compact = new Intl.NumberFormat(undefined, { notation: "compact", maximumSignificantDigits: 3 });
const wholeSteps = Array.from({ length: 16 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();

const colour =
  (name, alpha = "") =>
  () =>
    getComputedStyle(document.body).getPropertyValue(`--${name}`).trim() + alpha;

const plots = new Set();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plots.forEach((plot) => plot.redraw()));

/** Takes in a new plot, and frees those that have left the page. */
function keep(plot) {
  for (const old of plots) if (!old.root.isConnected && plots.delete(old)) old.destroy();
  plots.add(plot);
  return plot;
}

/** Traffic is a line. All else is a net change, which may be negative, and is drawn as bars. */
function series(measure, count) {
  const isLine = measure === VIEWS || measure === VISITORS;
  return {
    stroke: colour(measure.tone),
    fill: colour(measure.tone, isLine ? "1a" : "cc"),
    width: isLine ? 2 : 0,
    paths: isLine ? undefined : uPlot.paths.bars({ size: [0.7, 40] }),
    points: { show: isLine && count === 1 },
  };
}

function options(scale, measures, points, onCursor) {
  const axis = {
    font: `12px ${getComputedStyle(document.body).fontFamily}`,
    stroke: colour("muted"),
    ticks: { show: false },
  };
  const tick = (x) => {
    const point = points[x - scale.start(points[0])];
    return point ? scale.tick(point, points.length) : "";
  };
  return {
    padding: [12, 30, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    hooks: { setCursor: [(plot) => onCursor(plot.cursor.idx)] },
    scales: {
      x: { time: false, range: (plot) => [plot.data[0][0] - 0.5, plot.data[0].at(-1) + 0.5] },
      y: { range: (_, min, max) => [Math.min(0, min * 1.05), Math.max(4, max * 1.05)] },
    },
    axes: [
      { ...axis, size: 30, space: 72, grid: { show: false }, incrs: scale.steps, values: (_, xs) => xs.map(tick) },
      {
        ...axis,
        size: 46,
        space: 40,
        grid: { stroke: colour("line"), width: 1 },
        incrs: wholeSteps,
        values: (_, ys) => ys.map(compact.format),
      },
    ],
    series: [{}, ...measures.map((measure) => series(measure, points.length))],
  };
}

/** The legend shows the sums, or the point under the pointer. */
export function chart(name, scale, measures, points) {
  const values = measures.map(({ of }) => points.map(of));
  const sums = values.map((column) => column.reduce((sum, value) => sum + value, 0));
  const legend = h("p.legend");
  const describe = (index) =>
    fill(
      legend,
      measures.map(({ label, tone }, i) =>
        h(`span.${tone}`, {}, `${label} `, h("b", {}, number(values[i][index] ?? sums[i]))),
      ),
      index != null && h("time", {}, scale.name(points[index])),
    );
  describe(null);

  const summary = measures.map(({ label }, i) => `${label} ${number(sums[i])}`).join(", ");
  const box = h("div.chart", { role: "img", "aria-label": `${name}: ${summary}` });
  const data = [points.map((_, i) => scale.start(points[0]) + i), ...values];
  let plot;
  new ResizeObserver(([{ contentRect }]) => {
    const size = { width: Math.floor(contentRect.width), height: HEIGHT };
    if (!size.width) return;
    if (plot) plot.setSize(size);
    else plot = keep(new uPlot({ ...options(scale, measures, points, describe), ...size }, data, box));
  }).observe(box);
  return h("div", {}, legend, box);
}
