// Combatants as tokens, and holds as links between them.
"use strict";

// How much of its squares a token fills, for the sizes that share one square.
const BULK = table({ tiny: 0.66, small: 0.84 });
const FATES = ["dead", "critical", "unconscious", "down", "fallen"];

/** "Kobold 3" is K3, "Hill giant" HG, and "Brand" Br. */
function monogram(name) {
  const words = String(name).trim().split(/\s+/).map((word) => [...word]);
  const [first, last] = [words[0], words.at(-1)];
  if (words.length === 1) return first.slice(0, 2).join("");
  return (first[0] + (/^\d+$/.test(last.join("")) ? last.slice(-3).join("") : last[0])).toUpperCase();
}

/** Where a combatant stands and how it looks at rest. Scenes then move it about. */
function figureOf(id, fields) {
  const span = fields.span ?? 1;
  const [x, y] = fields.at ?? [0, 0];
  const conditions = fields.conditions ?? [];
  return {
    id, fields, span, conditions,
    x: x + span / 2,
    y: y + span / 2,
    radius: (span / 2 - 0.07) * (BULK[fields.size] ?? 1),
    lift: conditions.includes("airborne") ? 0.4 : 0,
    lying: conditions.includes("prone") ? 1 : 0,
    gone: fields.out ? 1 : 0,
    hp: fields.hp,
    scale: 1, turn: 0, alpha: 1, flash: 0,
  };
}

function drawShadow(pen, { x, y, radius, lift, scale, gone, alpha }) {
  if (gone === 1) return;
  const how = { alpha: (alpha * (1 - gone) * 0.3) / (1 + lift), scale };
  pen.at(x + 0.03, y + 0.07, how, () => pen.arc(0, 0, radius * (1.04 - 0.1 * Math.min(lift, 2)), { fill: "#000" }));
}

function drawToken(pen, figure, livery) {
  const { radius, lift, lying, gone, fields } = figure;
  const [x, y] = [figure.x, figure.y - lift];
  if (gone) drawRemains(pen, figure, livery);
  if (gone === 1) return;
  const scale = radius * figure.scale * (1 + 0.18 * lift) * (1 - 0.3 * gone);
  const alpha = figure.alpha * (1 - gone);
  pen.at(x, y + 0.12 * radius * lying, { scale, alpha }, () => {
    const edge = Math.min(0.12, 0.05 / radius);
    pen.c.scale(1, 1 - 0.28 * lying);
    pen.c.rotate(figure.turn - 0.5 * lying);
    pen.paint({ fill: livery.colour, stroke: NIGHT, width: edge }, livery.shape);
    const inner = { stroke: livery.tint, width: edge * 0.8 };
    pen.at(0, 0, { scale: 1 - 1.35 * edge }, () => pen.paint(inner, livery.shape));
    const name = String(fields.name ?? figure.id);
    const letters = monogram(name);
    const named = figure.span > 1 && radius * pen.cell > 34 && letters.length < name.length;
    pen.text(letters, 0, named ? -0.14 : 0, [...letters].length > 2 ? 0.66 : named ? 0.76 : 0.86, BONE, SERIF);
    if (named) {
      const short = name.length > 18 ? `${name.slice(0, 17)}…` : name;
      pen.text(short, 0, 0.42, Math.min(0.24, 1.25 / pen.measure(short, 1)), BONE);
    }
    if (figure.flash) pen.at(0, 0, { alpha: figure.flash }, () => pen.paint({ fill: "#fff" }, livery.shape));
  });
}

function drawRemains(pen, { x, y, radius, gone, conditions, alpha }, livery) {
  const fate = FATES.find((name) => conditions.includes(name)) ?? "down";
  pen.at(x, y, { scale: radius * 0.8, alpha: gone * alpha * 0.8 }, () => {
    const outline = { fill: `${livery.colour}30`, stroke: livery.colour, width: 0.04 / radius, dash: [0.2, 0.22] };
    pen.paint(outline, livery.shape);
    pen.icon(fate, 0, 0, Math.min(1.2, 1 / radius), pen.palette.ash);
  });
}

/** Health, breath, injuries and conditions. They are drawn after all tokens, so that none hides them. */
function drawGauges(pen, figure) {
  const { fields, span, radius } = figure;
  if (figure.gone || figure.scale < 0.6) return;
  pen.at(figure.x, figure.y - figure.lift, { alpha: figure.alpha }, () => {
    const width = Math.max(0.62, radius * 1.6);
    const foot = span / 2 - 0.15;
    if (fields.max_hp) {
      const share = clamp(figure.hp / fields.max_hp);
      const fill = share > 0.5 ? "#5fd38a" : share > 0.25 ? BRASS : "#ff6259";
      pen.box(-width / 2 - 0.025, foot - 0.025, width + 0.05, 0.14, { fill: NIGHT }, 0.07);
      pen.box(-width / 2, foot, Math.max(0.05, width * share), 0.09, { fill }, 0.045);
    }
    if (fields.max_cb) drawBreath(pen, fields, radius);
    for (let i = 0; i < Math.min(fields.injuries ?? 0, 6); i++) {
      const across = 0.19 * (i - (Math.min(fields.injuries, 6) - 1) / 2);
      const drop = "M0 -1.3C.5 -.5 .9 -.1 .9 .35A.9 .9 0 0 1 -.9 .35C-.9 -.1 -.5 -.5 0 -1.3Z";
      pen.at(across, foot + 0.02, { scale: 0.1 }, () => pen.paint({ fill: BLOOD, stroke: BONE, width: 0.3 }, drop));
    }
    const size = span > 1 ? 0.19 : 0.145;
    const gear = ["shield", "mounted"].filter((name) => fields[name] === true);
    const told = figure.conditions.some((name) => name.startsWith("shield"));
    [...figure.conditions, ...gear.filter((name) => !(told && name === "shield"))].forEach((name, place) => {
      const orbit = Math.max(radius, 0.4);
      const angle = -1 + (place * 1.85 * size) / orbit;
      const [x, y] = [orbit * Math.cos(angle), orbit * Math.sin(angle)];
      const quiet = gear.includes(name) || name === "moving";
      pen.arc(x, y, size, { fill: quiet ? "#4b4740" : BONE, stroke: NIGHT, width: 0.025 });
      pen.icon(name, x, y, size * 1.45, quiet ? BONE : NIGHT);
    });
  });
}

/** Pips up the left edge, hollow once spent. Too many for pips become one arc. */
function drawBreath(pen, { cb, max_cb: most }, radius) {
  const [orbit, start] = [radius + 0.01, TAU * 0.42];
  const step = 0.13 / orbit;
  if (most * step > 2.2) {
    pen.arc(0, 0, orbit, { stroke: NIGHT, width: 0.11 }, start, start + 2);
    if (cb) pen.arc(0, 0, orbit, { stroke: "#9be7ff", width: 0.06 }, start, start + 2 * clamp(cb / most));
    return;
  }
  for (let i = 0; i < most; i++) {
    const style = { fill: i < cb ? "#9be7ff" : NIGHT, stroke: i < cb ? NIGHT : "#9be7ff88", width: 0.02 };
    pen.arc(orbit * Math.cos(start + i * step), orbit * Math.sin(start + i * step), 0.052, style);
  }
}

/** A chain from the holder to a collar round the held. */
function drawHold(pen, holder, held) {
  const [from, to] = [[holder.x, holder.y - holder.lift], [held.x, held.y - held.lift]];
  const turn = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const collar = held.radius * held.scale + 0.03;
  pen.at(...from, { turn }, () => {
    for (const style of [{ stroke: NIGHT, width: 0.11 }, { stroke: BRASS, width: 0.055 }]) {
      pen.arc(length, 0, collar, style, TAU * 0.2, TAU * 0.8);
      const end = length - collar + 0.1;
      const start = Math.min(holder.radius - 0.2, end - 0.4);
      const links = Math.max(2, Math.round((end - start) / 0.22));
      const each = (end - start) / links;
      for (let i = 0; i < links; i++) pen.box(start + i * each - 0.03, -0.075, each + 0.06, 0.15, style, 0.075);
    }
  });
}
