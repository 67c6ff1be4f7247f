// Charts of a list of days. Colours come from the style sheet at each draw, so they follow the theme.
import { formatDay } from "./dates.js";
import { card, h, number } from "./dom.js";
import uPlot from "./uplot.js";

const DAY = 86_400;
const HEIGHT = 220;
const FONT = "12px system-ui, sans-serif";
const compact = new Intl.NumberFormat(undefined, { notation: "compact", maximumSignificantDigits: 3 });
const wholeSteps = Array.from({ length: 16 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();

const colour =
  (name, alpha = "") =>
  () =>
    getComputedStyle(document.body).getPropertyValue(`--${name}`).trim() + alpha;

const plots = new Set();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plots.forEach((plot) => plot.redraw()));

/** Frees the charts that have left the page. */
export function sweepCharts() {
  for (const plot of plots) if (!plot.root.isConnected && plots.delete(plot)) plot.destroy();
}

function options(series, dayCount, width, onCursor) {
  const axis = { font: FONT, stroke: colour("muted"), ticks: { show: false } };
  const label = dayCount > 400 ? { year: "numeric", month: "short" } : { month: "short", day: "numeric" };
  return {
    width,
    height: HEIGHT,
    padding: [12, 20, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), "Etc/UTC"),
    hooks: { setCursor: [(plot) => onCursor(plot.cursor.idx)] },
    scales: {
      x: { range: (_, min, max) => [min - DAY / 2, max + DAY / 2] },
      y: { range: (_, min, max) => [Math.min(0, min * 1.05), Math.max(4, max * 1.05)] },
    },
    axes: [
      {
        ...axis,
        size: 30,
        space: 64,
        grid: { show: false },
        incrs: [1, 2, 3, 7, 14, 30, 60, 90, 180, 365, 730].map((days) => days * DAY),
        values: (_, ticks) => ticks.map((seconds) => formatDay(seconds * 1000, label)),
      },
      {
        ...axis,
        size: 46,
        space: 40,
        grid: { stroke: colour("line"), width: 1 },
        incrs: wholeSteps,
        values: (_, ticks) => ticks.map(compact.format),
      },
    ],
    series: [
      {},
      ...series.map(({ tone, bars }) => ({
        stroke: colour(tone),
        fill: colour(tone, bars ? "cc" : "1a"),
        width: bars ? 0 : 2,
        paths: bars ? uPlot.paths.bars({ size: [0.7, 40] }) : undefined,
        points: { show: !bars && dayCount === 1 },
      })),
    ],
  };
}

/** The legend shows the sums, or the day under the pointer. */
function chart(title, days, series) {
  const columns = series.map(({ value }) => days.map(value));
  const sums = columns.map((column) => column.reduce((sum, value) => sum + value, 0));
  const legend = h("p.legend");
  const describe = (index) =>
    legend.replaceChildren(
      index == null ? "" : h("time", {}, formatDay(days[index].date)),
      ...series.map(({ label, tone }, i) =>
        h(`span.${tone}`, {}, h("b", {}, number(columns[i][index] ?? sums[i])), ` ${label}`),
      ),
    );
  describe(null);

  const summary = series.map(({ label }, i) => `${number(sums[i])} ${label}`).join(", ");
  const box = h("div.chart", { role: "img", "aria-label": `${title} by day: ${summary}` });
  const data = [days.map(({ date }) => Date.parse(date) / 1000), ...columns];
  let plot;
  new ResizeObserver(([{ contentRect }]) => {
    const width = Math.floor(contentRect.width);
    if (!width) return;
    if (plot) plot.setSize({ width, height: HEIGHT });
    else plots.add((plot = new uPlot(options(series, days.length, width, describe), data, box)));
  }).observe(box);
  return card(title, legend, box);
}

export function dayCharts(days, kind) {
  const likes = kind === "like";
  return h(
    "div.columns",
    {},
    chart("Traffic", days, [
      { label: "views", tone: "views", value: (day) => day.views },
      { label: "visitors", tone: "visitors", value: (day) => day.visitors },
    ]),
    chart(likes ? "Likes" : kind, days, [
      { label: "net", tone: "likes", bars: true, value: (day) => (likes ? day.likes : day.kinds[kind].count) },
    ]),
  );
}
