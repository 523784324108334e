// Bar charts. A canvas keeps its pixels, so each is drawn again when the colour scheme changes.

const painters = new WeakMap();

/** Each of the series has a `tone`, which names its colour. */
function bars(title, labels, series, { stacked = false, details = () => "" } = {}) {
  const canvas = set(el("canvas"), { role: "img", "aria-label": title });
  const values = series.flatMap((each) => each.data).filter((value) => value > 0).sort((a, b) => a - b);
  // A first load would otherwise flatten everything after it.
  const steep = !stacked && values.at(-1) > 50 * values[values.length >> 1];
  const whole = values.every(Number.isInteger);
  const paint = () => {
    Chart.getChart(canvas)?.destroy();
    Chart.defaults.color = colour("faint");
    Chart.defaults.borderColor = colour("line");
    new Chart(canvas, {
      type: "bar",
      data: { labels, datasets: series.map((each) => ({ ...each, backgroundColor: colour(each.tone) })) },
      options: {
        interaction: { mode: "index", intersect: false },
        plugins: {
          legend: { display: series.length > 1, align: "end", labels: { boxWidth: 11, boxHeight: 11 } },
          tooltip: { callbacks: { afterTitle: (items) => details(items[0].dataIndex) } },
        },
        scales: {
          x: { stacked, grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 14 } },
          y: { stacked, type: steep ? "logarithmic" : "linear", ticks: { maxTicksLimit: 6, precision: whole ? 0 : undefined, callback: digits } },
        },
      },
    });
  };
  painters.set(canvas, paint);
  // Chart.js takes its size from the page, which the canvas joins when the caller is done.
  queueMicrotask(paint);
  return el("div", el("h3", title + (steep ? " (log scale)" : "")), el("div.chart", canvas));
}

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.datasets.bar.maxBarThickness = 34;

const darkness = matchMedia("(prefers-color-scheme: dark)");
on(darkness, "change", () => document.querySelectorAll("canvas").forEach((canvas) => painters.get(canvas)()));
