// The combatants in words: a tally for each side, the full list, and the card for one token.
"use strict";

function factsOf(fields, nameOf) {
  return [
    fields.max_hp && `${fields.hp}/${fields.max_hp} HP`,
    fields.max_cb && `${fields.cb}/${fields.max_cb} breath`,
    "injuries" in fields && `${fields.injuries || "no"} ${fields.injuries === 1 ? "injury" : "injuries"}`,
    fields.shield && "shield",
    fields.mounted && "mounted",
    fields.holds && `holds ${nameOf(fields.holds)}`,
    fields.inside && `inside ${nameOf(fields.inside)}`,
    fields.at && `at ${fields.at}`,
  ].filter(Boolean);
}

class Cast {
  constructor(stage) {
    Object.assign(this, { stage, log: stage.log });
    /** The fields that each row of the list was built from. */
    this.shown = new Map();
    this.rows = new Map();
    this.tallies = new Map();
    for (const [id, { side }] of this.log.combatants) {
      if (!this.tallies.has(side)) this.addSide(side);
      const pick = () => this.pick(stage.picked === id ? null : id);
      this.rows.set(id, html("button", { class: "combatant", "data-id": id, click: pick }));
      this.tallies.get(side).list.append(this.rows.get(id));
    }
  }

  nameOf = (who) => String(this.log.board.get(who)?.name ?? who);

  addSide(side) {
    const livery = this.stage.liveries.of(side);
    const [count, bar] = [
      html("span", { class: "count" }),
      html("i", { style: `background: ${livery.colour}` }),
    ];
    const list = html("div", {}, html("h3", {}, String(side)));
    const name = html("b", {}, String(side));
    byId("sides").append(html("li", {}, emblem(livery), name, count, html("span", { class: "bar" }, bar)));
    byId("cast").append(list);
    this.tallies.set(side, { count, bar, list });
  }

  describe(id, fields) {
    const conditions = (fields.conditions ?? []).map((name) =>
      html("span", { class: "tag" }, icon(name), spaced(name)),
    );
    return [
      emblem(this.stage.liveries.of(fields.side)),
      html("span", { class: "name" }, html("b", {}, this.nameOf(id)), conditions),
      html("span", { class: "facts" }, factsOf(fields, this.nameOf).join(" · ")),
    ];
  }

  pick(id) {
    this.stage.picked = id;
    if (this.stage.figures.has(id)) this.stage.camera.follow(spot(this.stage.figures.get(id)));
    this.stage.redraw();
    this.update();
  }

  update() {
    const combatants = this.log.combatants;
    for (const [side, { count, bar }] of this.tallies) {
      const all = combatants.map(([, fields]) => fields).filter((fields) => fields.side === side);
      const standing = all.filter((fields) => !fields.out);
      const sum = (some, field) => some.reduce((total, fields) => total + (fields[field] ?? 1), 0);
      count.textContent = `${standing.length} of ${all.length}`;
      bar.style.width = percent(sum(standing, "hp") / (sum(all, "max_hp") || 1));
    }
    const picked = this.stage.picked && this.log.board.get(this.stage.picked);
    byId("card").hidden = !picked;
    if (picked) byId("card").replaceChildren(...this.describe(this.stage.picked, picked));
    if (byId("cast").hidden) return;
    for (const [id, row] of this.rows) {
      const fields = this.log.board.get(id);
      row.hidden = !fields;
      if (!fields || this.shown.get(id) === fields) continue;
      this.shown.set(id, fields);
      row.replaceChildren(...this.describe(id, fields));
      row.classList.toggle("out", Boolean(fields.out));
    }
  }
}
