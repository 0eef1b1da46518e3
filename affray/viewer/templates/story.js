// The narration beside the map. Only the rows near the present are in the page, so a long battle stays quick.
"use strict";

const WINDOW = 90;

class Story {
  /** `jump(n)` is called when a row is clicked. */
  constructor(context, jump) {
    Object.assign(this, { context, jump, list: byId("lines") });
    this.n = 0;
    this.opened = null;
    this.build(false);
  }

  /** With `everything`, the rolls and choices that a referee would not say aloud get rows too. */
  build(everything) {
    const { log, telling, nameOf } = this.context;
    const told = new Map();
    for (const [n, style, text] of telling.lines) told.set(n, [...(told.get(n) ?? []), { n, style, text }]);
    this.rows = [];
    for (const event of log.events) {
      const { n, type, who } = event;
      if (type === "rewound") for (const row of this.rows) row.undone ||= row.n >= event.to;
      if (told.has(n)) this.rows.push(...told.get(n));
      else if (!everything) continue;
      else if (type === "turn-began") this.rows.push({ n, style: "turn", text: nameOf(who) });
      else if (type === "chose") this.rows.push({ n, style: "aside", text: `${nameOf(who)} chooses ${event.action}.` });
      else if (type === "rolled") {
        this.rows.push({ n, style: "aside", text: `${nameOf(who)}, ${spaced(event.purpose)}: ${telling.workings[n]}` });
      }
    }
    this.from = this.to = 0;
  }

  element(row) {
    const { log, liveryOf } = this.context;
    const event = log.events[row.n];
    const mark = event.type === "went-out" ? event.condition : event.type === "pushed" && throwBehind(log, event) && "thrown";
    const face = html(
      "button",
      { click: () => this.open(row), "aria-expanded": ["turn", "heading"].includes(row.style) ? null : false },
      row.style === "turn" && emblem(liveryOf(event.who)),
      html("span", {}, row.text),
      mark && icon(mark),
      event.type === "rolled" && html("span", { class: "pip", "aria-hidden": true }, minus(event.total)),
    );
    const classes = [row.style, mark && "weighty", row.undone && "undone"].filter(Boolean).join(" ");
    return (row.element = html("li", { class: classes, "data-n": row.n }, face));
  }

  render(from, to) {
    [this.from, this.to] = [Math.max(0, from), Math.min(this.rows.length, to)];
    const more = (words, before, after) => {
      const click = () => {
        const anchor = this.rows[before ? this.from : this.to - 1];
        this.render(this.from - before, this.to + after);
        this.mark();
        this.reveal(anchor);
      };
      return html("li", { class: "more" }, html("button", { click }, words));
    };
    this.list.replaceChildren(...this.rows.slice(this.from, this.to).map((row) => this.element(row)));
    if (this.from > 0) this.list.prepend(more("Earlier…", 2 * WINDOW, 0));
    if (this.to < this.rows.length) this.list.append(more("Later…", 0, 2 * WINDOW));
    this.opened = null;
  }

  close() {
    this.opened?.element.querySelector(".detail").remove();
    this.opened?.element.firstChild.setAttribute("aria-expanded", false);
    this.opened = null;
  }

  open(row) {
    const again = row === this.opened;
    this.close();
    this.clicked = true;
    this.jump(row.n);
    this.clicked = false;
    if (again || !row.element.firstChild.hasAttribute("aria-expanded")) return;
    this.opened = row;
    row.element.firstChild.setAttribute("aria-expanded", true);
    row.element.append(detailOf(this.context.log.events[row.n], this.context));
    const overflow = row.element.offsetTop + row.element.offsetHeight - this.list.scrollTop - this.list.clientHeight;
    if (overflow > 0) this.list.scrollTop += overflow + 8;
  }

  mark() {
    this.list.querySelector(".now")?.classList.remove("now");
    this.current?.element?.classList.add("now");
  }

  // Not scrollIntoView, which would scroll the page around a frame too.
  reveal(row) {
    this.list.scrollTop = row.element.offsetTop - this.list.clientHeight * 0.6;
  }

  /** Marks the last row at or before event `n`. */
  show(n) {
    const place = Math.max(0, this.rows.findLastIndex((row) => row.n <= n));
    this.current = this.rows[place];
    if (!this.current || this.list.hidden) return;
    const [first, last] = [Math.max(0, place - 20), Math.min(this.rows.length, place + 20)];
    if (!this.clicked && (first < this.from || last > this.to)) this.render(place - WINDOW / 2, place + WINDOW);
    this.mark();
    if (this.clicked) return;
    this.close();
    this.reveal(this.current);
  }
}
