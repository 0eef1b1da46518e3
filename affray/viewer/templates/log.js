// A battle's events, and their fold at any one of them. It mirrors engine/board.py, and knows no rules.
"use strict";

const CLOCK = "";

/** A lookup table for names that come from a replay, where "constructor" is a word like any other. */
const table = (entries) => Object.assign(Object.create(null), entries);

/** A combatant's fields after one change. Fields are never edited, so the old ones serve as the undo. */
function changed(fields, [kind, , what, value]) {
  if (kind === "spawn") return table(what);
  const next = table(fields);
  if (kind === "set" || kind === "link") next[what] = value;
  else if (kind === "place") next.at = what;
  else if (kind === "add") next.conditions = [...new Set([...fields.conditions, what])].sort();
  else next.conditions = fields.conditions.filter((name) => name !== what);
  return next;
}

class Log {
  constructor() {
    this.events = [];
    /** The last event that has been folded. */
    this.n = -1;
    this.board = new Map();
    const clock = { round: 0, completed: 0, phase: "muster", pending: [], order: [], turn: "", progress: [] };
    this.board.set(CLOCK, table({ ...clock, over: false }));
    this.undos = [];
  }

  get clock() {
    return this.board.get(CLOCK);
  }

  /** Everyone on the board, as [id, fields], in scenario order. */
  get combatants() {
    return [...this.board].slice(1);
  }

  append(event) {
    this.events.push(event);
  }

  forward() {
    const event = this.events[++this.n];
    const undo = new Map();
    for (const change of event.changes ?? []) {
      const who = change[1];
      if (!undo.has(who)) undo.set(who, this.board.get(who));
      this.board.set(who, changed(this.board.get(who), change));
    }
    this.undos.push(undo);
    return event;
  }

  back() {
    for (const [who, fields] of this.undos.pop()) {
      if (fields) this.board.set(who, fields);
      else this.board.delete(who);
    }
    this.n--;
  }

  seek(n) {
    while (this.n < n) this.forward();
    while (this.n > n) this.back();
  }

  /** A combatant's fields before the last event. */
  before(who) {
    return this.undos[this.n]?.get(who) ?? this.board.get(who);
  }

  /** The latest event that passes the test, from `n` back to the start of its turn. */
  recall(n, test) {
    for (; n >= 0; n--) {
      if (test(this.events[n])) return this.events[n];
      if (opensTurn(this.events[n])) break;
    }
    return null;
  }

  /** The choice that led to an event, or that it is. */
  choiceBehind(event) {
    while (event.type !== "chose" && (event.cause ?? event.n) < event.n) event = this.events[event.cause];
    if (event.type === "chose") return event;
    // An action that a later phase resolves, such as a spell, starts a chain of causes of its own.
    const latest = this.recall(event.n, (each) => each.type === "chose");
    return latest?.who === event.who && latest?.topic === "action" ? latest : null;
  }
}

function opensTurn(event) {
  return ["turn-began", "round-began", "round-ended", "rewound"].includes(event.type);
}
