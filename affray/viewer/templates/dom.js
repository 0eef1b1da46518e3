// Building the page's elements. Text from a replay only ever becomes a text node or an attribute's value.
"use strict";

const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null) element.setAttribute(name, value);
  }
  element.append(...children.flat(2).filter((child) => child || child === 0));
  return element;
}

const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const icon = (name) =>
  svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true },
    svg("path", { d: ICONS[name] ?? "" }),
  );

function emblem({ shape, colour, tint }) {
  const path = svg("path", { d: shape, fill: colour, stroke: tint, "stroke-width": 0.2 });
  return svg("svg", { class: "emblem", viewBox: "-1.3 -1.3 2.6 2.6", "aria-hidden": true }, path);
}

const percent = (share) => `${Math.round(100 * share)}%`;

let toastTimer;

function toast(words) {
  byId("toast").textContent = words;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").textContent = ""), 4000);
}

/** Copies text. Where the browser forbids that, as in a frame, it is shown to be copied by hand. */
async function copy(text, done) {
  try {
    await navigator.clipboard.writeText(text);
    toast(done);
  } catch {
    toast(text);
  }
}
