// Shows the facts of Facts.java. What users named or stored only ever becomes a text node, an
// attribute's value or pixels on a canvas.
"use strict";

const facts = JSON.parse(document.getElementById("facts").textContent);
const tables = new Map(facts.tables.map((table) => [table.name, table]));
const maintained = facts.tables.filter((table) => table.kind !== "table");
const colour = (name) => getComputedStyle(document.body).getPropertyValue("--" + name);
const digits = (number) => number.toLocaleString("en-US");
const count = (number, one, many = one + "s") => digits(number) + " " + (number === 1 ? one : many);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const hasFailed = (table) => table.batches.at(-1)?.status === "failed";
const shortPath = (path) => path.split("/").slice(-2).join("/");

/** An element, from "tag.class.class" and its children. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.flat().filter((child) => child || child === ""));
  return element;
}

function set(element, attributes) {
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  return element;
}

function grid(headings, rows) {
  const cell = (tag, value, column) =>
    typeof rows[0][column] === "number"
      ? el(tag + ".number", typeof value === "number" ? digits(value) : value)
      : el(tag, value ?? "");
  const line = (tag) => (values) => el("tr", values.map((value, column) => cell(tag, value, column)));
  return el("div.scroll", el("table", el("thead", line("th")(headings)), el("tbody", rows.map(line("td")))));
}

function bars(title, labels, series, { stacked = false, details = () => "" } = {}) {
  const canvas = set(el("canvas"), { role: "img", "aria-label": title });
  const values = series.flatMap((each) => each.data).filter((value) => value > 0).sort((a, b) => a - b);
  // A first load would otherwise flatten everything after it.
  const steep = !stacked && values.at(-1) > 50 * values[values.length >> 1];
  const whole = values.every(Number.isInteger);
  // Chart.js takes its size from the page, which the canvas joins when the caller is done.
  queueMicrotask(() =>
    new Chart(canvas, {
      type: "bar",
      data: { labels, datasets: series },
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
    }));
  return el("div", el("h3", title + (steep ? " (log scale)" : "")), el("div.chart", canvas));
}

function header() {
  const kind = (name) => facts.tables.filter((table) => table.kind === name).length;
  const tally = (number, one, many, tone) =>
    el("span.tally" + (number && tone ? "." + tone : ""), el("b", digits(number)), " " + (number === 1 ? one : many));
  return el("header",
    el("h1", "Varve report", el("small", facts.madeAt + " UTC")),
    tally(kind("history"), "history", "histories"),
    tally(kind("view"), "view", "views"),
    tally(kind("table"), "table", "tables"),
    tally(facts.tables.filter((table) => table.stale).length, "stale", "stale", "warn"),
    tally(maintained.filter(hasFailed).length, "failed", "failed", "bad"));
}

function box(place, choose) {
  const table = place.files ? undefined : tables.get(place.name);
  const name = (text, state) => el("div.name", el("b.clip", text), state);
  const line = (text, tone = "faint") => set(el("div.clip." + tone, text), { title: text });
  let element;
  if (place.files) {
    const paths = place.name.split("\n");
    element = el("div.box.files", name(shortPath(paths[0])), line(paths.length > 1 ? "and " + count(paths.length - 1, "more path") : "files"));
  } else if (!table) {
    element = el("div.box", name(place.name, el("span.bad", "gone")));
  } else if (table.kind === "table") {
    element = el("div.box", name(table.name), table.stale ? line(table.reason, "bad") : line("table · version " + table.version));
  } else {
    const last = table.batches.findLast((batch) => batch.status !== "failed");
    const [state, tone] = hasFailed(table) ? ["failed", "bad"] : table.stale ? ["stale", "warn"] : ["current", "good"];
    element = set(el("a.box." + table.kind,
      name(table.name, el("span." + tone, "● " + state)),
      line(table.kind + (last ? " · ran " + last.startedAt.slice(0, 16) : "")),
      last && line(last.strategy + ": " + last.reason, "two"),
      (table.stale || table.history) && line(table.reason, table.stale ? "warn" : "faint")), { href: "#refreshes" });
    element.addEventListener("click", () => choose(table.name));
  }
  return set(element, {
    title: place.name,
    style: `left:${place.x}px;top:${place.y}px;width:${place.width}px;height:${place.height}px`,
  });
}

function lineage(choose) {
  const { width, height, boxes, arrows } = facts.lineage;
  const shape = (tag, attributes, ...children) => {
    const element = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
    element.append(...children);
    return element;
  };
  const drawing = shape("svg", { width, height, "aria-hidden": true },
    shape("marker", { id: "head", markerWidth: 6, markerHeight: 6, refX: 6, refY: 3, orient: "auto" }, shape("path", { d: "M0 0L6 3L0 6z" })),
    ...arrows.map((route) => shape("polyline", { points: route.map(({ x, y }) => x + "," + y).join(" "), "marker-end": "url(#head)" })));
  const graph = set(el("div.lineage", drawing, boxes.map((place) => box(place, choose))), { style: `width:${width}px;height:${height}px` });
  const frame = el("div.scroll", graph);
  // Shrink a wide graph while it stays legible, and scroll beyond that.
  const fit = () => (graph.style.zoom = Math.min(1, Math.max(0.7, frame.clientWidth / (width + 1))));
  addEventListener("resize", fit);
  queueMicrotask(fit);
  const stale = facts.tables.filter((table) => table.stale);
  return el("section", el("h2", "Lineage"), frame,
    stale.length > 0 && grid(["Stale", "Why"], stale.map((table) => [table.name, table.reason])));
}

function refreshesOf(chosen) {
  const batches = chosen
    .flatMap((table) => table.batches.map((batch) => ({ name: table.name, ...batch })))
    .sort((a, b) => a.startedAt.localeCompare(b.startedAt))
    .slice(-200);
  if (batches.length === 0) return el("p.faint", "No refresh is on record.");
  const oneDay = batches[0].startedAt.slice(0, 10) === batches.at(-1).startedAt.slice(0, 10);
  const labels = batches.map((batch) => (oneDay ? batch.startedAt.slice(11, 19) : batch.startedAt.slice(0, 16)));
  const way = (batch) => (batch.status === "failed" ? "failed" : batch.strategy);
  const details = (index) => batches[index].name + ", " + way(batches[index]);
  const durations = Object.entries({ incremental: "blue", full: "warn", none: "faint", failed: "bad" })
    .filter(([label]) => batches.some((batch) => way(batch) === label))
    .map(([label, tone]) => ({
      label, backgroundColor: colour(tone), grouped: false,
      data: batches.map((batch) => (way(batch) === label ? batch.seconds : null)),
    }));
  const rows = Object.entries({ added: "good", removed: "bad" })
    .map(([label, tone]) => ({ label, backgroundColor: colour(tone), data: batches.map((batch) => batch[label]) }));
  const listed = (some) => grid(["Started (UTC)", "Name", "Strategy", "Reason", "Added", "Removed", "Seconds"],
    some.reverse().map((batch) => [batch.startedAt.slice(0, 19), batch.name, way(batch), batch.reason, batch.added, batch.removed, batch.seconds]));
  return el("div",
    el("div.pair", bars("Seconds", labels, durations, { details }), bars("Rows changed", labels, rows, { details })),
    listed(batches.slice(-6)),
    batches.length > 6 && el("details", el("summary", count(batches.length - 6, "earlier refresh", "earlier refreshes")), listed(batches.slice(0, -6))));
}

/** The section, and a function that narrows it to one table. */
function refreshes() {
  const select = set(el("select", new Option("all", ""), maintained.map((table) => new Option(table.name))), { "aria-label": "Table" });
  const body = el("div", refreshesOf(maintained));
  const choose = (name) => {
    select.value = name;
    body.querySelectorAll("canvas").forEach((canvas) => Chart.getChart(canvas).destroy());
    body.replaceChildren(refreshesOf(name ? [tables.get(name)] : maintained));
  };
  select.addEventListener("change", () => choose(select.value));
  return [set(el("section", el("h2", "Refreshes", select), body), { id: "refreshes" }), choose];
}

function quality() {
  const broken = maintained
    .flatMap((table) => table.batches.flatMap((batch) => Object.entries(batch.violations)
      .filter(([, rows]) => rows > 0)
      .map(([name, rows]) => [batch.startedAt.slice(0, 19), table.name, name, batch.status === "failed" ? "refresh failed" : "rows dropped", rows])))
    .sort((a, b) => b[0].localeCompare(a[0]));
  const rejecting = facts.tables.filter((table) => table.rejects?.rows > 0);
  return set(el("section",
    el("h2", "Constraints and rejects"),
    broken.length ? grid(["Started (UTC)", "View", "Constraint", "Outcome", "Rows"], broken.slice(0, 50)) : el("p.faint", "No constraint was broken."),
    broken.length > 50 && el("p.faint", "and " + digits(broken.length - 50) + " earlier"),
    rejecting.length === 0 && el("p.faint", "No row was rejected."),
    rejecting.map(({ name, rejects }) => el("div",
      el("h3", `${name} set ${count(rejects.rows, "row")} aside in ${name}_rejects` + (rejects.rows > rejects.first.length ? "; the first are" : "")),
      grid(["File", "Line", "Reason"], rejects.first.map((row) => [shortPath(row.file ?? ""), row.line, row.reason]))))), { id: "quality" });
}

function turnover({ turnover: all, whole }) {
  const shown = whole && all.length > 1 ? all.slice(1) : all;
  const series = Object.entries({ added: "good", changed: "blue", deleted: "bad" })
    .map(([label, tone]) => ({ label, backgroundColor: colour(tone), data: shown.map((time) => time[label]) }));
  return el("div",
    bars("Keys at each snapshot" + (shown !== all ? " after the first" : whole ? "" : ", the latest " + all.length), shown.map((each) => each.time), series, { stacked: true }),
    el("details", el("summary", "As numbers"), grid(["Time", "Added", "Changed", "Deleted"], all.map((each) => [each.time, each.added, each.changed, each.deleted]))));
}

function timeline(past) {
  const millis = (time) => Date.parse(time.replace(" ", "T") + (time.length > 10 ? "Z" : ""));
  const start = Math.min(...past.sample.map((version) => millis(version.from)));
  const times = past.turnover.map((each) => each.time).filter((time) => millis(time) >= start);
  const length = Math.max(1, millis(times.at(-1)) - start);
  // The last sixth is for what is still open.
  const at = (time) => (time === null ? 100 : (84 * (millis(time) - start)) / length);
  const keyed = past.key.map((name) => past.columns.indexOf(name));
  const keys = new Map();
  for (const version of past.sample) {
    const key = JSON.stringify(keyed.map((column) => version.values[column]));
    keys.set(key, [...(keys.get(key) ?? []), version]);
  }
  const others = [...past.columns.keys()].filter((column) => !keyed.includes(column));
  const varying = others.filter((column) => [...keys.values()].some((versions) => versions.some((each) => each.values[column] !== versions[0].values[column])));
  const shown = varying.length ? varying : others;
  const text = (version, columns) => columns.map((column) => version.values[column] ?? "NULL").join(" · ");
  const hues = [...new Set(past.sample.map((version) => text(version, shown.slice(0, 1))))];
  // Of many columns, a label has room only for those that changed.
  const label = (version, previous) =>
    shown.length > 2 && previous
      ? shown.filter((column) => version.values[column] !== previous.values[column]).map((column) => past.columns[column] + ": " + text(version, [column])).join(" · ")
      : text(version, shown);
  const span = (version, index, all) => set(el("div.span.clip" + (version.to === null ? ".open" : ""), label(version, all[index - 1])), {
    style: `left:${at(version.from)}%;width:${at(version.to) - at(version.from)}%;--hue:${205 + 137 * hues.indexOf(text(version, shown.slice(0, 1)))}`,
    title: [`${version.from} to ${version.to ?? "now"}`, ...past.columns.map((name, column) => name + ": " + text(version, [column]))].join("\n"),
  });
  const ticks = [];
  for (const time of times) {
    if (at(time) <= 84 && (ticks.length === 0 || at(time) - at(ticks.at(-1)) >= 15)) ticks.push(time);
  }
  return el("div",
    el("h3", "The keys with the most versions" + (shown.length === 1 || shown.length === 2 ? ": " + shown.map((column) => past.columns[column]).join(" · ") : "")),
    el("div.timeline",
      [...keys.values()].flatMap((versions) => [el("div.clip", text(versions[0], keyed)), el("div.lane", versions.map(span))]),
      el("div.clip.faint", past.key.join(" · ")),
      el("div.lane", ticks.map((time) => set(el("div.tick", time.slice(0, 19).replace(" ", "\n")), { style: `left:${at(time)}%` })))));
}

function pastOf({ name, history }) {
  const total = (kind) => sum(history.turnover.slice(1).map((each) => each[kind]));
  const [first] = history.turnover;
  return el("section.past",
    el("h2", "History " + name),
    history.sample.length === 0
      ? el("p.faint", "It has no versions.")
      : [
          history.whole && el("p.faint", `${count(first.added, "key")} on ${first.time}; since then ${digits(total("added"))} added, ${count(total("changed"), "change")} and ${digits(total("deleted"))} deleted.`),
          el("div.pair", turnover(history), timeline(history)),
        ]);
}

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.color = colour("faint");
Chart.defaults.borderColor = colour("line");
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.datasets.bar.maxBarThickness = 34;

const [refreshSection, choose] = refreshes();
document.querySelector("main").replaceChildren(
  header(), lineage(choose), ...facts.tables.filter((table) => table.history).map(pastOf), refreshSection, quality());
