// The sections on the whole lake, and the page.

function header() {
  const kind = (name) => facts.tables.filter((table) => table.kind === name).length;
  const inState = (state) => facts.tables.filter((table) => table.state === state).length;
  const tally = (number, one, many, tone) =>
    el("span.tally" + (number && tone ? "." + tone : ""), el("b", digits(number)), " " + (number === 1 ? one : many));
  return el("header",
    el("h1", "Varve report", el("small", facts.madeAt + " UTC")),
    tally(kind("history"), "history", "histories"),
    tally(kind("view"), "view", "views"),
    tally(kind("table"), "table", "tables"),
    tally(inState("stale"), "stale", "stale", "warn"),
    inState("overdue") > 0 && tally(inState("overdue"), "overdue", "overdue", "warn"),
    tally(inState("failed"), "failed", "failed", "bad"));
}

function trouble() {
  const rows = Object.keys(TONES).slice(1).reverse()
    .flatMap((state) => facts.tables.filter((table) => table.state === state))
    .flatMap((table) => (table.failure.length ? table.failure : [{ fact: table.reason, next: "" }]).map(({ fact, next }) => [table.name, table.state, fact, next]));
  return rows.length > 0 && set(el("section", el("h2", "Needs attention"), el("div.frame.short", grid(["Name", "State", "What and where", "Next"], rows))), { id: "trouble" });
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
      label, tone, grouped: false,
      data: batches.map((batch) => (way(batch) === label ? batch.seconds : null)),
    }));
  const rows = Object.entries({ added: "good", removed: "bad" })
    .map(([label, tone]) => ({ label, tone, data: batches.map((batch) => batch[label]) }));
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
  let shown = "";
  const choose = (name) => {
    if (name === shown) return;
    shown = select.value = name;
    body.querySelectorAll("canvas").forEach((canvas) => Chart.getChart(canvas)?.destroy());
    body.replaceChildren(refreshesOf(name ? [tables.get(name)] : maintained));
  };
  select.addEventListener("change", () => choose(select.value));
  return [set(el("section", el("h2", "Refreshes", select), body), { id: "refreshes" }), choose];
}

function quality() {
  const broken = maintained
    .flatMap((table) => table.batches.flatMap((batch) => Object.entries(batch.violations)
      .filter(([, rows]) => rows > 0)
      .map(([name, rows]) => [batch.startedAt.slice(0, 19), table.name, name, batch.status === "failed" ? "refresh failed" : table.warnings.includes(name) ? "rows kept" : "rows dropped", rows])))
    .sort((a, b) => b[0].localeCompare(a[0]));
  const rejecting = facts.tables.filter((table) => table.rejects?.rows > 0);
  return set(el("section",
    el("h2", "Constraints and rejects"),
    broken.length ? grid(["Started (UTC)", "View", "Constraint", "Outcome", "Rows"], broken.slice(0, 50)) : el("p.faint", "No constraint was broken."),
    broken.length > 50 && el("p.faint", "and " + digits(broken.length - 50) + " earlier"),
    rejecting.length === 0 && el("p.faint", "No row was rejected."),
    rejecting.map(({ name, rejects }) => el("div",
      el("h3", `${name} set ${count(rejects.rows, "row")} aside in ${name}_rejects` + (rejects.rows > rejects.newest.length ? "; the newest are" : "")),
      grid(["File", "Line", "Reason"], rejects.newest.map((row) => [shortPath(row.file, rejects.files), row.line, row.reason]))))), { id: "quality" });
}

const [refreshSection, showRefreshes] = refreshes();
const sections = [header(), trouble(), lineage(showRefreshes), ...facts.tables.filter((table) => table.history).map(pastOf), refreshSection, quality()];
document.querySelector("main").replaceChildren(...sections.filter(Boolean));
