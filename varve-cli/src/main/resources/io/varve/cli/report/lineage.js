// What reads what: the graph, a search, and the chosen table's path as a picture and as text.

const { boxes: places, arrows } = facts.lineage;
const sourcesOf = (index) => arrows.filter(({ to }) => to === index).map(({ from }) => from);
const readersOf = (index) => arrows.filter(({ from }) => from === index).map(({ to }) => to);
const folders = places.filter((place) => place.files).map((place) => place.name.split("\n")[0]);

/** A box and all that it leads to, the nearest first. */
function reach(start, next) {
  const found = new Set([start]);
  found.forEach((index) => next(index).forEach((other) => found.add(other)));
  return found;
}

function box(place) {
  const table = place.files ? undefined : tables.get(place.name);
  const name = (text, state) => el("div.name", el("b", text), state);
  const line = (text, tone = "faint") => set(el("div.clip." + tone, text), { title: text });
  if (place.files) {
    const paths = place.name.split("\n");
    return el("button.box.files", name(shortPath(paths[0], folders)), line(paths.length > 1 ? "and " + count(paths.length - 1, "more path") : "files"));
  } else if (!table) {
    return el("button.box", name(place.name, el("span.bad", "gone")));
  } else if (!table.maintained) {
    return el("button.box", name(table.name), table.state === "current" ? line("table · version " + table.version) : line(table.reason, "bad"));
  }
  const last = table.batches.findLast((batch) => batch.status !== "failed");
  return el("button.box." + table.kind,
    name(table.name, el("span." + TONES[table.state], "● " + table.state)),
    line(table.kind + (last ? " · ran " + last.startedAt.slice(0, 16) : "")),
    last && line(last.strategy + ": " + last.reason, "two"),
    (table.state !== "current" || table.history) && line(table.reason, table.state === "current" ? "faint" : "warn"));
}

function shape(tag, attributes, ...children) {
  const element = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  element.append(...children);
  return element;
}

/** Some of the boxes packed into columns, each to the right of all that it reads. */
function packed(indexes) {
  const columns = new Map();
  const bottoms = [];
  const boxes = [];
  for (const index of [...indexes].sort((a, b) => places[a].x - places[b].x || places[a].y - places[b].y)) {
    const column = Math.max(-1, ...sourcesOf(index).map((source) => columns.get(source) ?? -1)) + 1;
    columns.set(index, column);
    boxes[index] = { ...places[index], x: 4 + column * (places[index].width + 44), y: bottoms[column] ?? 4 };
    bottoms[column] = boxes[index].y + boxes[index].height + 14;
  }
  const edge = ({ x, y, width, height }, side) => ({ x: x + side * width, y: y + height / 2 });
  const within = arrows.filter(({ from, to }) => boxes[from] && boxes[to]);
  return {
    width: Math.max(...boxes.flat().map(({ x, width }) => x + width)) + 4,
    height: Math.max(...bottoms),
    boxes,
    arrows: within.map((arrow) => ({ ...arrow, route: [edge(boxes[arrow.from], 1), edge(boxes[arrow.to], 0)] })),
  };
}

/** @param lit the boxes to light up, or null for none */
function graph(layout, lit, choose) {
  const light = (...indexes) => (lit === null ? "plain" : indexes.every((index) => lit.has(index)) ? "lit" : "dim");
  const drawing = shape("svg", { width: layout.width, height: layout.height, "aria-hidden": true },
    shape("marker", { id: "head", markerWidth: 6, markerHeight: 6, refX: 6, refY: 3, orient: "auto" }, shape("path", { d: "M0 0L6 3L0 6z" })),
    ...layout.arrows.map(({ from, to, route }) =>
      shape("polyline", { class: light(from, to), points: route.map(({ x, y }) => x + "," + y).join(" "), "marker-end": "url(#head)" })));
  const boxes = layout.boxes.map((place, index) => {
    const element = on(box(place), "click", () => choose(index));
    element.classList.add(light(index));
    return set(element, { title: place.name, "data-index": index, style: `left:${place.x}px;top:${place.y}px;width:${place.width}px;height:${place.height}px` });
  });
  return set(el("div.lineage", drawing, boxes), { style: `width:${layout.width}px;height:${layout.height}px` });
}

/** @param showRefreshes narrows the list of refreshes to a table, or with "" to none */
function lineage(showRefreshes) {
  const search = set(el("input"), { type: "search", placeholder: "Find a table or a folder", "aria-label": "Find a table or a folder" });
  const text = set(el("div.path"), { "aria-live": "polite" });
  const frame = el("div.scroll.frame");
  const links = (label, indexes) => el("p", el("span.faint", label + " "),
    indexes.length ? indexes.map((index) => on(el("button.link", places[index].name), "click", () => choose(index))) : "nothing");
  // Shrink a wide graph while it stays legible, and scroll beyond that.
  const fit = () => (frame.firstChild.style.zoom = Math.min(1, Math.max(0.7, frame.clientWidth / (parseFloat(frame.firstChild.style.width) + 1))));
  const draw = (lit) => {
    const crowded = lit?.size > 0 && (facts.lineage.height > 0.7 * innerHeight || 0.7 * facts.lineage.width > frame.clientWidth);
    frame.replaceChildren(graph(crowded ? packed(lit) : facts.lineage, lit, choose));
    fit();
  };
  const find = () => {
    const wanted = search.value.trim().toLowerCase();
    const found = [...places.keys()].filter((index) => places[index].name.toLowerCase().includes(wanted));
    text.replaceChildren(wanted ? links("Found", found) : "");
    draw(wanted ? new Set(found) : null);
    showRefreshes("");
    return found;
  };
  const choose = (index) => {
    const above = reach(index, sourcesOf);
    const table = places[index].files ? undefined : tables.get(places[index].name);
    const all = on(el("button.link", "show all"), "click", () => {
      search.value = "";
      find();
      search.focus();
    });
    text.replaceChildren(
      el("p", el("b", places[index].name), table ? ` is ${table.state}${table.reason && ": " + table.reason} ` : " ", all),
      links("Reads", sourcesOf(index)),
      links("Is read by", readersOf(index)),
      links("Starts from", [...above].filter((each) => each !== index && sourcesOf(each).length === 0)));
    draw(new Set([...above, ...reach(index, readersOf)]));
    frame.querySelector(`[data-index="${index}"]`).focus();
    showRefreshes(table?.maintained ? table.name : "");
  };
  on(search, "input", find);
  on(search, "keydown", (event) => {
    if (event.key === "Enter") find().slice(0, 1).forEach(choose);
  });
  on(window, "resize", fit);
  queueMicrotask(() => draw(null));
  return set(el("section", el("h2", "Lineage", search), text, frame), { id: "lineage" });
}
