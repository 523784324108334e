// One history: its turnover, and the versions of its busiest keys.

function turnover({ turnover: all, whole }) {
  const shown = whole && all.length > 1 ? all.slice(1) : all;
  const series = Object.entries({ added: "good", changed: "blue", deleted: "bad" })
    .map(([label, tone]) => ({ label, tone, data: shown.map((time) => time[label]) }));
  return el("div",
    bars("Keys at each snapshot" + (shown !== all ? " after the first" : whole ? "" : ", the latest " + all.length), shown.map((each) => each.time), series, { stacked: true }),
    el("details", el("summary", "As numbers"), grid(["Time", "Added", "Changed", "Deleted"], all.map((each) => [each.time, each.added, each.changed, each.deleted]))));
}

function timeline(past) {
  const millis = (time) => Date.parse(time.replace(" ", "T") + (time.length > 10 ? "Z" : ""));
  const times = [...new Set(past.sample.flatMap(({ from, to }) => [from, to ?? from]))].sort();
  const length = Math.max(1, millis(times.at(-1)) - millis(times[0]));
  // Half of the width goes by time and half by count, so that a version of minutes shows beside one
  // of months. The last sixth is for what is still open.
  const at = (time) => (time === null ? 100 : 42 * ((millis(time) - millis(times[0])) / length + times.indexOf(time) / Math.max(1, times.length - 1)));
  const pixels = Math.max(300, 24 * times.length);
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
  const listing = el("div.versions");
  const list = (versions, chosen) => {
    listing.replaceChildren(el("h3", "The versions of " + text(versions[0], keyed)), grid(["From", "To", ...others.map((column) => past.columns[column])],
      versions.map((version) => [version.from, version.to ?? "open", ...others.map((column) => text(version, [column]))])));
    listing.querySelectorAll("tbody tr")[chosen]?.classList.add("chosen");
  };
  const span = (version, index, all) => on(set(el("button.span.clip" + (version.to === null ? ".open" : ""), label(version, all[index - 1])), {
    style: `left:${at(version.from)}%;width:${at(version.to) - at(version.from)}%;--hue:${205 + 137 * hues.indexOf(text(version, shown.slice(0, 1)))}`,
    title: [`${version.from} to ${version.to ?? "now"}`, ...past.columns.map((name, column) => name + ": " + text(version, [column]))].join("\n"),
  }), "focus", () => list(all, index));
  const lane = (children) => set(el("div.lane", children), { style: `min-width:${pixels}px` });
  const ticks = [];
  for (const time of times) {
    if ((100 - at(time)) * pixels >= 4500 && (ticks.length === 0 || (at(time) - at(ticks.at(-1))) * pixels >= 8000)) ticks.push(time);
  }
  list(keys.values().next().value);
  const picture = el("div",
    el("h3", "The keys with the most versions, not to scale" + (shown.length === 1 || shown.length === 2 ? ": " + shown.map((column) => past.columns[column]).join(" · ") : "")),
    el("div.scroll", el("div.timeline",
      [...keys.values()].flatMap((versions) => [el("div.clip", text(versions[0], keyed)), lane(versions.map((version, index) => on(span(version, index, versions), "click", () => list(versions, index))))]),
      el("div.clip.faint", past.key.join(" · ")),
      lane(ticks.map((time) => set(el("div.tick", time.slice(0, 19).replace(" ", "\n")), { style: `left:${at(time)}%` }))))));
  return el("div.pair", picture, listing);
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
          turnover(history),
          timeline(history),
        ]);
}
