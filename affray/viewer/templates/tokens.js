// Combatants as tokens, and holds as links between them.
"use strict";

// How much of its squares a token fills, for the sizes that share one square.
const BULK = table({ tiny: 0.66, small: 0.84 });
const HOVER = 0.4;
const ROUTINE = ["moving", "shield", "mounted"];
const BREATH = "#9be7ff";
const FATES = ["dead", "critical", "unconscious", "down", "fallen"];

/** "Kobold 3" and "kobold-3" are K3, "Hill giant" is HG, and "Brand" Br. */
function monogram(name) {
  const words = (name.match(/[^\s_-]+/g) ?? ["?"]).map((word) => [...word]);
  const [first, last] = [words[0], words.at(-1)];
  if (words.length === 1) return first[0].toUpperCase() + (first[1] ?? "");
  return (first[0] + (/^\d+$/.test(last.join("")) ? last.slice(-3).join("") : last[0])).toUpperCase();
}

/** Where a combatant stands and how it looks at rest. Scenes then move it about. */
function figureOf(id, fields) {
  const span = fields.span ?? 1;
  const [x, y] = fields.at ?? [0, 0];
  const conditions = fields.conditions ?? [];
  return {
    id,
    fields,
    span,
    conditions,
    x: x + span / 2,
    y: y + span / 2,
    radius: (span / 2 - 0.07) * (BULK[fields.size] ?? 1),
    lift: conditions.includes("airborne") ? HOVER : 0,
    lying: conditions.includes("prone") ? 1 : 0,
    gone: fields.out ? 1 : 0,
    hp: fields.hp ?? 0,
    scale: 1,
    turn: 0,
    alpha: 1,
    flash: 0,
  };
}

function drawShadow(pen, { x, y, radius, lift, lying, scale, gone, alpha }, { shape }) {
  if (gone === 1 || lying === 1) return;
  const how = { alpha: (alpha * (1 - gone) * (1 - lying) * 0.3) / (1 + lift), scale: scale * radius };
  pen.at(x + 0.03 + 0.3 * lift, y + 0.07, how, () => pen.paint({ fill: "#000" }, shape));
}

/** Light from above. It is made once, in the token's own measure. */
function sheen(pen) {
  if (!pen.sheen) {
    pen.sheen = pen.c.createLinearGradient(-0.3, -1, 0.3, 1);
    for (const [stop, colour] of [
      [0, "#fff3"],
      [0.45, "#fff0"],
      [0.55, "#0000"],
      [1, "#0005"],
    ]) {
      pen.sheen.addColorStop(stop, colour);
    }
  }
  return pen.sheen;
}

const ROSETTE = `M${Array.from({ length: 32 }, (_, i) => beyond([0, 0], (TAU * i) / 32, i % 2 ? 0.5 : i % 4 ? 0.66 : 0.76)).join("L")}Z`;

/** The whole name, on one line or two, if there is room to read it. If not, the monogram. */
function drawName(pen, name, pixels) {
  const words = name.trim().split(/\s+/);
  const half = Math.ceil(words.length / 2);
  const lines = (name.length > 8 ? [words.slice(0, half), words.slice(half)] : [words])
    .map((line) => line.join(" "))
    .filter(Boolean);
  const size =
    pixels > 28
      ? Math.min(pixels > 45 ? 0.44 : 0.7, ...lines.map((line) => 1.42 / pen.measure(line, 1, SERIF)))
      : 0;
  if (size * pixels >= 9.5) {
    lines.forEach((line, row) =>
      pen.text(line, 0, 1.15 * size * (row - (lines.length - 1) / 2), size, BONE, SERIF),
    );
    return;
  }
  const letters = monogram(name);
  pen.text(letters, 0, 0, [...letters].length > 2 ? 0.62 : 0.8, BONE, SERIF);
}

function drawToken(pen, figure, livery) {
  const { fields, lift, lying, gone, radius } = figure;
  if (lift || lying % 1 || gone % 1 || figure.turn || figure.flash || figure.scale !== 1)
    return paintToken(pen, figure, livery);
  const look = [figure.id, fields.name, radius, lying, gone && figure.conditions, figure.alpha].join("\n");
  pen.stamp(look, figure.x, figure.y, radius * 1.3, (own) =>
    paintToken(own, { ...figure, x: 0, y: 0 }, livery),
  );
}

function paintToken(pen, figure, livery) {
  const { radius, lift, lying, gone, fields } = figure;
  if (gone) drawRemains(pen, figure, livery);
  if (gone === 1) return;
  const scale = radius * figure.scale * (1 + (0.18 * lift) / figure.span) * (1 - 0.3 * gone);
  const alpha = figure.alpha * (1 - gone);
  pen.at(figure.x, figure.y - lift + 0.12 * radius * lying, { scale, alpha }, () => {
    const edge = Math.min(0.1, (0.025 + 0.015 * figure.span) / radius);
    pen.c.scale(1, 1 - 0.25 * lying);
    pen.c.rotate(figure.turn - 0.45 * lying);
    pen.paint({ fill: livery.colour }, livery.shape);
    if (figure.span > 1)
      pen.paint({ fill: "#0000002b", stroke: `${livery.tint}55`, width: edge / 3 }, ROSETTE);
    pen.paint({ fill: sheen(pen), stroke: NIGHT, width: edge }, livery.shape);
    const inner = { stroke: livery.tint, width: edge * 0.7 };
    pen.at(0, 0, { scale: 1 - 1.3 * edge }, () => pen.paint(inner, livery.shape));
    drawName(pen, String(fields.name ?? figure.id), radius * pen.cell);
    if (figure.flash) pen.at(0, 0, { alpha: figure.flash }, () => pen.paint({ fill: "#fff" }, livery.shape));
  });
}

function drawRemains(pen, { x, y, radius, gone, conditions, alpha }, livery) {
  const fate = FATES.find((name) => conditions.includes(name)) ?? "down";
  pen.at(x, y, { scale: radius * 0.8, alpha: gone * alpha * 0.8 }, () => {
    const outline = {
      fill: `${pen.palette.glow}99`,
      stroke: livery.colour,
      width: 0.04 / radius,
      dash: [0.2, 0.22],
    };
    pen.paint(outline, livery.shape);
    pen.icon(fate, 0, 0, Math.min(1.2, 1 / radius), pen.palette.ash);
  });
}

/** Health, breath, injuries and conditions. They are drawn after all tokens, so that none hides them. */
function drawGauges(pen, figure) {
  if (figure.gone || figure.scale < 0.6) return;
  const { max_hp, cb, max_cb, injuries } = figure.fields;
  const look = ["gauges", figure.radius, figure.hp, max_hp, cb, max_cb, injuries, badgesOf(figure)].join();
  const paint = (own) => paintGauges(own, figure);
  if (figure.hp % 1) pen.at(...aloft(figure), {}, () => paint(pen));
  else pen.stamp(look, ...aloft(figure), figure.span / 2 + 0.3, paint);
}

function paintGauges(pen, figure) {
  const { fields, span, radius } = figure;
  const width = Math.max(0.62, radius * (span > 1 ? 1.1 : 1.6));
  const foot = (span / 2) * (span > 1 ? 0.88 : 1) - 0.15;
  if (fields.max_hp) {
    const share = clamp(figure.hp / fields.max_hp);
    const fill = share > 0.5 ? "#5fd38a" : share > 0.25 ? BRASS : "#ff6259";
    pen.box(-width / 2 - 0.025, foot - 0.025, width + 0.05, 0.14, { fill: NIGHT }, 0.07);
    pen.box(-width / 2, foot, Math.max(0.05, width * share), 0.09, { fill }, 0.045);
  }
  if (fields.max_cb && span === 1) drawBreath(pen, fields, radius);
  if (fields.max_cb && span > 1) drawBreathRow(pen, fields, foot - 0.14, width);
  for (let i = 0; i < Math.min(fields.injuries ?? 0, 6); i++) {
    const across = 0.19 * (i - (Math.min(fields.injuries, 6) - 1) / 2);
    const drop = "M0 -1.3C.5 -.5 .9 -.1 .9 .35A.9 .9 0 0 1 -.9 .35C-.9 -.1 -.5 -.5 0 -1.3Z";
    pen.at(across, foot + 0.02, { scale: 0.1 }, () =>
      pen.paint({ fill: BLOOD, stroke: BONE, width: 0.3 }, drop),
    );
  }
  const size = Math.min(span > 1 ? 0.22 : 0.16, 11 / pen.cell);
  const orbit = Math.max(radius * 0.95, 0.4);
  badgesOf(figure).forEach((name, place) => {
    const angle = -0.95 - (place * 1.9 * size) / orbit;
    const [x, y] = [orbit * Math.cos(angle), orbit * Math.sin(angle)];
    const quiet = ROUTINE.includes(name);
    pen.arc(x, y, size * (quiet ? 0.85 : 1), {
      fill: quiet ? "#4b4740" : BONE,
      stroke: NIGHT,
      width: size / 7,
    });
    pen.icon(name, x, y, size * (quiet ? 1.2 : 1.45), quiet ? BONE : NIGHT);
  });
}

function badgesOf({ fields, conditions, gone }) {
  if (gone) return [];
  const shield = fields.shield && !conditions.some((name) => name.startsWith("shield"));
  // The chain says that it is held.
  return [
    ...conditions.filter((name) => name !== "grappled"),
    shield && "shield",
    fields.mounted && "mounted",
  ].filter(Boolean);
}

const breathPip = (full) => ({
  fill: full ? BREATH : NIGHT,
  stroke: full ? NIGHT : `${BREATH}88`,
  width: 0.02,
});

/** A large token has room for its pips in a row. Past twenty, each stands for a share. */
function drawBreathRow(pen, { cb, max_cb: most }, y, width) {
  const pips = Math.min(most, 20);
  const step = Math.min(0.16, width / pips);
  for (let i = 0; i < pips; i++)
    pen.arc(step * (i - (pips - 1) / 2), y, step * 0.4, breathPip(i / pips < cb / most));
}

/** Pips up the left edge, hollow once spent. Too many for pips become one arc. */
function drawBreath(pen, { cb, max_cb: most }, radius) {
  const [orbit, start] = [radius + 0.01, TAU * 0.41];
  const step = 0.125 / orbit;
  if (most * step > 1.9) {
    pen.arc(0, 0, orbit, { stroke: NIGHT, width: 0.11 }, start, start + 1.6);
    if (cb) pen.arc(0, 0, orbit, { stroke: BREATH, width: 0.06 }, start, start + 1.6 * clamp(cb / most));
    return;
  }
  for (let i = 0; i < most; i++) pen.arc(...beyond([0, 0], start + i * step, orbit), 0.05, breathPip(i < cb));
}

const aloft = (figure) => [figure.x, figure.y - figure.lift];

/** Beneath the tokens: a band from the holder, which widens into a ring round the held. */
function drawGrasp(pen, holder, held) {
  const band = Math.min(holder.radius, held.radius) * 1.1;
  for (const [colour, rim] of [
    [NIGHT, 0.035],
    [BRASS, 0],
  ]) {
    pen.line([aloft(holder), aloft(held)], { stroke: colour, width: band + 2 * rim });
    pen.arc(...aloft(held), held.radius + 0.11 + rim, { fill: colour });
  }
}

/** Over the tokens: the links that join them. */
function drawChain(pen, holder, held) {
  const [from, to] = [aloft(holder), aloft(held)];
  const middle = (holder.radius + distance(from, to) - held.radius) / 2;
  pen.at(
    ...beyond(from, bearing(from, to), middle),
    { turn: bearing(from, to), scale: Math.min(1, 60 / pen.cell) },
    () => {
      for (const style of [
        { stroke: NIGHT, width: 0.1 },
        { stroke: BONE, width: 0.045 },
      ]) {
        for (const start of [-0.22, -0.04]) pen.box(start, -0.08, 0.26, 0.16, style, 0.08);
      }
    },
  );
}
