// What a line of the story opens into: the roll behind it, its rule, and the choice that led to it.
"use strict";

const addUp = (terms) => terms.reduce((total, [, value]) => total + value, 0);
const minus = (value) => String(value).replace("-", "−");

function term(label, value, kind = "") {
  return html("span", { class: `term ${kind}` }, html("b", {}, minus(value)), html("small", {}, label));
}

const signed = ([label, value]) => term(label, value < 0 ? value : `+${value}`);

function rollDetail(roll, working) {
  const [terms, against] = [roll.terms ?? [], roll.against ?? []];
  const natural = roll.total - addUp(terms);
  const faces = String(roll.faces) === String(natural) || !roll.faces.length ? "" : ` (${roll.faces.join(", ")})`;
  const sum = (first, rest, total) =>
    html("span", { class: "sum" }, first, rest.map(signed), rest.length > 0 && ["=", term("total", total, "total")]);
  return html(
    "div",
    { class: "terms", role: "img", "aria-label": working, title: working },
    sum(term(roll.dice + faces, natural, "die"), terms, roll.total),
    against.length > 0 && html("span", { class: "sum" }, html("em", {}, "against"), sum(term(...against[0]), against.slice(1), addUp(against))),
  );
}

function detailOf(event, { log, telling, nameOf }) {
  const cause = log.events[event.cause];
  const roll = [event, cause].find((each) => each?.type === "rolled" && (each === event || each.purpose !== "initiative"));
  const choice = log.choiceBehind(event);
  const command = choice && `affray branch ${telling.quotedFile} --at ${choice.n}`;
  const rule = (of) => of.rule && html("span", { class: "tag" }, `rule ${of.rule}`);
  return html(
    "div",
    { class: "detail" },
    roll && html("p", {}, `${nameOf(roll.who)} rolls: ${spaced(roll.purpose)} `, rule(roll)),
    roll && rollDetail(roll, telling.workings[roll.n]),
    choice && html("p", {}, `${nameOf(choice.who)} chose `, html("code", {}, choice.action)),
    choice?.note && html("blockquote", {}, choice.note),
    choice &&
      html(
        "button",
        { class: "command", title: "Copy the command that goes on from this choice", click: () => copy(command, "Command copied") },
        html("code", {}, command),
      ),
    html("p", { class: "about" }, `Event ${event.n}, ${spaced(event.type)} `, event !== roll && rule(event)),
  );
}
