// Shows the facts of Facts.java. What users named or stored only ever becomes a text node, an
// attribute's value or pixels on a canvas.
"use strict";

const facts = JSON.parse(document.getElementById("facts").textContent);
const tables = new Map(facts.tables.map((table) => [table.name, table]));
const maintained = facts.tables.filter((table) => table.maintained);
const colour = (name) => getComputedStyle(document.body).getPropertyValue("--" + name);
const digits = (number) => number.toLocaleString("en-US");
const count = (number, one, many = one + "s") => digits(number) + " " + (number === 1 ? one : many);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const TONES = { current: "good", stale: "warn", overdue: "warn", failed: "bad" };

/** The end of a path: two names, or as many as tell it from some others. */
function shortPath(path, others) {
  const end = (each, names) => each.split("/").slice(-names).join("/");
  let names = 2;
  while (others.some((other) => other !== path && end(other, names) === end(path, names))) names++;
  return end(path, names);
}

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

function on(element, event, action) {
  element.addEventListener(event, action);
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
