// The strokes that scenes are made of. Each takes `t`, from 0 to 1, and at 1 leaves a trace that reads as a still.
"use strict";

const ease = (t) => t * t * (3 - 2 * t);
const easeOut = (t) => 1 - (1 - t) ** 3;
const hump = (t) => 4 * t * (1 - t);
/** How far `t` has got between two of its values. */
const part = (t, from, to) => clamp((t - from) / (to - from));
const between = (a, b, t) => [a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t];
const bearing = (a, b) => Math.atan2(b[1] - a[1], b[0] - a[0]);
const distance = (a, b) => Math.hypot(b[0] - a[0], b[1] - a[1]);
const beyond = ([x, y], turn, length) => [x + length * Math.cos(turn), y + length * Math.sin(turn)];

/** The first share `t` of a path. */
function along(points, t) {
  const far = t * (points.length - 1);
  const whole = Math.floor(far);
  return [
    ...points.slice(0, whole + 1),
    between(points[whole], points[whole + 1] ?? points[whole], far - whole),
  ];
}

/** A flight between two points, as a path that rises towards the top of the map. */
function lob(from, to, height) {
  return Array.from({ length: 25 }, (_, i) => {
    const [x, y] = between(from, to, i / 24);
    return [x, y - height * hump(i / 24)];
  });
}

/** A spell's colours, from core to edge, guessed from its name. */
function glowOf(spell) {
  if (/fire|flame|ember|burn|blaze/.test(spell)) return ["#fff3c0", "#ffab2e", "#e8431a"];
  if (/frost|ice|cold|storm|lightning/.test(spell)) return ["#f2fcff", "#7fd4ff", "#2b7de0"];
  if (/acid|poison|venom|gas/.test(spell)) return ["#f4ffd0", "#a6e04a", "#3f9b2f"];
  return ["#fbf2ff", "#c58fff", "#8340e0"];
}

const TONGUES = [
  "M-.8 0C-.5 -.22 -.15 -.2 .1 -.08C.3 0 .5 -.02 .8 -.16C.55 .14 .2 .16 -.1 .14C-.35 .12 -.55 -.02 -.8 0Z",
  "M-.8 0C-.5 .22 -.15 .2 .1 .08C.3 0 .5 .02 .8 .16C.55 -.14 .2 -.16 -.1 -.14C-.35 -.12 -.55 .02 -.8 0Z",
];

const effects = {
  footsteps(pen, points, t, colour) {
    pen.arc(...points[0], 0.13, { stroke: colour, width: 0.05 });
    pen.line(along(points, t), { stroke: colour, width: 0.11, dash: [0.001, 0.25] });
  },

  /** The chevrons of a push. */
  skid(pen, from, to, t, radius) {
    const length = distance(from, to) * t;
    pen.at(...from, { turn: bearing(from, to) }, () => {
      const half = Math.min(radius, 0.6) * 0.7;
      for (let x = -0.2; x < length - 0.3; x += 0.28) {
        pen.line(
          [
            [x - 0.14, -half],
            [x + 0.04, 0],
            [x - 0.14, half],
          ],
          { stroke: pen.palette.gold, width: 0.08 },
        );
      }
    });
  },

  flight(pen, points, t) {
    const flown = along(points, t);
    const { gold } = pen.palette;
    pen.arc(...points[0], 0.13, { stroke: gold, width: 0.05 });
    // It thickens as it comes down, which shows the way it went.
    flown
      .slice(1)
      .forEach((point, i) =>
        pen.line([flown[i], point], { stroke: gold, width: 0.03 + (0.13 * i) / points.length }),
      );
  },

  /** Cracks and dust where something lands. */
  crater(pen, [x, y], radius, t) {
    if (!t) return;
    const out = easeOut(t);
    const rim = Array.from({ length: 25 }, (_, i) =>
      beyond([x, y], (TAU * i) / 24, radius + (i % 2 ? 0.08 : 0.22 + 0.25 * noise(i % 24, 4)) * out),
    );
    pen.line(rim, { fill: `${BRASS}aa`, stroke: pen.palette.gold, width: 0.03 });
    for (let i = 0; i < 10; i++) {
      const dust = beyond([x, y], (TAU * (i + noise(i, x))) / 10, radius + 0.8 * out);
      pen.at(...dust, { alpha: 0.7 * (1 - t) }, () =>
        pen.arc(0, 0, 0.1 + 0.16 * t, { fill: pen.palette.ash }),
      );
    }
  },

  /** An arrowhead where one combatant lays hands on another. */
  thrust(pen, [x, y], turn, t) {
    const head = "M-1 -.45H-.1V-.95L1 0L-.1 .95V.45H-1Z";
    pen.at(x, y, { turn, scale: 0.2 * easeOut(t) }, () =>
      pen.paint({ fill: BONE, stroke: NIGHT, width: 0.16 }, head),
    );
  },

  spark(pen, [x, y], t, size = 0.3) {
    if (!t) return;
    const points = Array.from({ length: 17 }, (_, i) =>
      beyond([0, 0], (TAU * i) / 16, i % 2 ? 0.42 : 0.8 + 0.4 * noise(i % 16, 1)),
    );
    const scale = size * (easeOut(t) + 0.6 * hump(t));
    pen.at(x, y, { scale }, () => pen.line(points, { fill: "#ffe58a", stroke: "#b4380a", width: 0.11 }));
  },

  /** A blade's crescent, centred on a point and facing a way. */
  slash(pen, [x, y], turn, radius, t, landed) {
    if (!t) return;
    const [from, to] = [-0.95, -0.95 + 1.9 * easeOut(t)];
    pen.at(x, y, { turn, alpha: landed ? 1 : 0.55 }, () => {
      const steps = Array.from({ length: 13 }, (_, i) => i / 12);
      const edge = (width) =>
        steps.map((s) => beyond([-radius, 0], from + (to - from) * s, radius + width * hump(s)));
      pen.line([...edge(0.1), ...edge(-0.02).reverse()], { fill: BONE, stroke: NIGHT, width: 0.025 });
    });
  },

  arrow(pen, from, to, t) {
    const flown = along(lob(from, to, Math.min(0.9, distance(from, to) * 0.08)), t);
    pen.line(flown, { stroke: `${pen.palette.ink}99`, width: 0.035, dash: [0.14, 0.13] });
    pen.at(...flown.at(-1), { turn: bearing(flown.at(-3) ?? from, flown.at(-1)) }, () => {
      const shaft = "M-.62 0H0M-.5 0l-.13 -.09M-.5 0l-.13 .09M.06 0l-.18 -.08v.16z";
      pen.paint({ stroke: NIGHT, width: 0.1 }, shaft);
      pen.paint({ stroke: BONE, fill: BONE, width: 0.045 }, shaft);
    });
  },

  bolt(pen, from, to, t, [core, bright, deep]) {
    const flown = along(lob(from, to, 0.6), t);
    pen.line(flown, { stroke: `${deep}55`, width: 0.26 });
    pen.line(flown, { stroke: bright, width: 0.08 });
    pen.arc(...flown.at(-1), 0.15, { fill: core, stroke: deep, width: 0.07 });
  },

  /** Flames over a sector: a cone, or the whole of a burst. */
  blaze(pen, [x, y], turn, spread, reach, t, [core, bright, deep]) {
    const front = Math.max(0.01, reach * easeOut(t));
    pen.at(x, y, { turn }, () => {
      const heat = pen.c.createRadialGradient(0, 0, 0, 0, 0, front);
      for (const [stop, colour] of [
        [0, `${core}aa`],
        [0.3, `${bright}66`],
        [0.85, `${deep}38`],
        [1, `${deep}00`],
      ]) {
        heat.addColorStop(stop, colour);
      }
      for (const share of spread < TAU ? [1, 0.8, 0.5] : [1, 1]) {
        const rim = Array.from({ length: 49 }, (_, i) =>
          beyond([0, 0], share * spread * (i / 48 - 0.5), front),
        );
        pen.line([[0, 0], ...rim], { fill: heat });
      }
      const count = Math.min(110, Math.round(7 * reach * Math.min(spread, 3)));
      for (let i = 0; i < count; i++) {
        // Steps of the golden ratio spread them evenly, and in no rows.
        const way = spread * 0.96 * (((i * 0.618) % 1) - 0.5);
        const far = ((i + 1) / count) ** 0.6;
        const length = (0.5 + noise(i, 3)) * Math.min(1.3, reach / 7) * easeOut(t);
        const fill = far < 0.45 ? core : noise(i, 2) + 0.6 > far * 1.3 ? bright : deep;
        pen.at(
          ...beyond([0, 0], way, front * far * 0.92),
          { turn: way, scale: length, alpha: 1.1 - 0.7 * far },
          () => pen.paint({ fill }, TONGUES[i % 2]),
        );
      }
    });
  },

  sweep(pen, [x, y], turn, inner, outer, t) {
    const [from, to] = [turn - 0.85, turn - 0.85 + 1.7 * ease(t)];
    const { gold } = pen.palette;
    pen.c.lineCap = "butt";
    pen.arc(x, y, (inner + outer) / 2, { stroke: `${gold}33`, width: outer - inner }, from, to);
    pen.c.lineCap = "round";
    for (const share of [0.3, 0.62, 0.94]) {
      const radius = inner + (outer - inner) * share;
      pen.arc(x, y, radius, { stroke: gold, width: 0.07 }, from, to);
      pen.at(...beyond([x, y], to, radius), { turn: to }, () =>
        pen.paint({ fill: gold }, "M-.16 -.1H.16L0 .22Z"),
      );
    }
  },

  rings(pen, [x, y], inner, outer, t, colour) {
    for (const share of [0.35, 0.68, 1]) {
      const radius = inner + (outer - inner) * share * easeOut(t);
      pen.at(x, y, { alpha: 1.2 - share }, () => pen.arc(0, 0, radius, { stroke: colour, width: 0.08 }));
    }
  },
};

const TONES = { harm: [BLOOD, "#fff"], help: [LEAF, "#fff"], feat: [BRASS, NIGHT], plain: [NIGHT, BONE] };

/** A word over somebody's head. It keeps a size that can be read, however small the squares are. */
function drawCallout(pen, { words, tone }, x, y, t, bounds) {
  const size = clamp(0.3, 11 / pen.cell, 14 / pen.cell);
  const width = pen.measure(words, size) + size * 0.9;
  const [fill, ink] = TONES[tone];
  const across = clamp(x, bounds.left + width / 2, bounds.right - width / 2);
  pen.at(across, y, { scale: easeOut(t) + 0.35 * hump(t) }, () => {
    pen.box(
      -width / 2,
      -size * 0.72,
      width,
      size * 1.44,
      { fill, stroke: BONE, width: size / 12 },
      size * 0.45,
    );
    pen.at(clamp(x - across, -width / 3, width / 3), size * 0.66, { scale: size }, () =>
      pen.paint({ fill }, "M-.35 0H.35L0 .5Z"),
    );
    pen.text(words, 0, 0, size, ink);
  });
  return size * 1.55;
}
