// The map. Each kind of square has a pattern of its own, so none is known by colour alone.
"use strict";

const GROUNDS = table({ "#": "wall", _: "drop", "^": "hazard", "~": "rough ground", o: "cover" });
const FLAME =
  "M0 -.5C.08 -.25 .34 -.12 .3 .16C.27 .38 .1 .45 0 .45C-.2 .45 -.33 .3 -.3 .1C-.28 -.02 -.2 -.08 -.16 -.18C-.1 -.1 -.08 -.06 -.04 -.06C0 -.2 -.06 -.34 0 -.5Z";

const shade = ([hue, saturation, light], by) => `hsl(${hue} ${saturation}% ${light + by}%)`;

/** A square that a side is to reach or hold: a flag, with that side's shape on it. */
function drawGoal(pen, x, y, { colour, tint, shape }) {
  pen.box(
    x + 0.07,
    y + 0.07,
    0.86,
    0.86,
    { fill: `${tint}33`, stroke: colour, width: 0.04, dash: [0.1, 0.09] },
    0.08,
  );
  pen.at(x, y, {}, () => {
    pen.paint({ fill: colour }, "M.32 .22H.78L.68 .38L.78 .54H.32Z");
    pen.paint({ stroke: pen.palette.ink, width: 0.04 }, "M.32 .2V.8");
    pen.at(0.5, 0.38, { scale: 0.085 }, () => pen.paint({ fill: BONE }, shape));
  });
}

class Terrain {
  constructor(map) {
    this.rows = map.split("\n");
    this.width = Math.max(...this.rows.map((row) => row.length));
    this.height = this.rows.length;
    /** All but the walls. */
    this.open = new Path2D();
    this.rows.forEach((row, y) => {
      for (const run of row.matchAll(/[^#]+/g)) this.open.rect(run.index, y, run[0].length, 1);
    });
  }

  mark(x, y) {
    return this.rows[y]?.[x];
  }

  /** Draws the squares from `left, top` to `right, bottom`. */
  draw(pen, left, top, right, bottom) {
    const squares = [];
    for (let y = Math.max(0, Math.floor(top)); y < Math.min(this.height, bottom); y++) {
      for (let x = Math.max(0, Math.floor(left)); x < Math.min(this.width, right); x++) squares.push([x, y]);
    }
    const each = (marks, draw) => {
      for (const [x, y] of squares) if (marks.includes(this.mark(x, y))) draw.call(this, pen, x, y);
    };
    pen.box(0, 0, this.width, this.height, { fill: pen.palette.seam });
    each(".~o^", this.flagstone);
    each("~", this.rubble);
    each("^", this.embers);
    each("_", this.abyss);
    each("_", this.cliff);
    each("o", this.crate);
    each(".~o^", this.shadow);
    each("#", this.wall);
    each("#", this.coping);
    pen.box(0, 0, this.width, this.height, { stroke: pen.palette.mortar, width: 0.07 });
  }

  flagstone(pen, x, y) {
    const { floor, seam } = pen.palette;
    const gap = 0.7 / pen.cell;
    const fill = shade(floor, 3.6 * noise(x, y) - 1.8);
    pen.box(x + gap, y + gap, 1 - 2 * gap, 1 - 2 * gap, { fill }, 0.04);
    if (noise(x, y, 1) > 0.9) {
      const start = x + 0.2 + 0.5 * noise(x, y, 2);
      const crack = [
        [start, y],
        [start + 0.08, y + 0.14],
        [start + 0.02, y + 0.22],
        [start + 0.12, y + 0.36],
      ];
      pen.line(crack, { stroke: seam, width: 0.02 });
    }
  }

  rubble(pen, x, y) {
    const { pebble, tuft, mortar } = pen.palette;
    pen.at(x, y, { alpha: 0.3 }, () => pen.box(0.02, 0.02, 0.96, 0.96, { fill: pebble }, 0.06));
    for (let i = 0; i < 9; i++) {
      const across = x + 0.12 + 0.29 * (i % 3) + 0.18 * noise(x, y, i);
      const down = y + 0.12 + 0.29 * Math.floor(i / 3) + 0.18 * noise(y, x, i);
      const luck = noise(x + i, y, 5);
      if (luck < 0.25) {
        const blades = "M-.07 -.06L0 .05L0 -.1M0 .05L.08 -.05";
        pen.at(across, down, {}, () => pen.paint({ stroke: tuft, width: 0.03 }, blades));
      } else {
        const stone = { fill: pebble, stroke: `${mortar}88`, width: 0.18 };
        pen.at(across, down, { scale: 0.03 + 0.07 * luck, turn: 9 * luck }, () =>
          pen.paint(stone, SHAPES[4]),
        );
      }
    }
  }

  embers(pen, x, y) {
    const glow = pen.c.createRadialGradient(x + 0.5, y + 0.6, 0.05, x + 0.5, y + 0.5, 0.7);
    glow.addColorStop(0, "#d9480f");
    glow.addColorStop(1, "#4a160c");
    pen.box(x + 0.02, y + 0.02, 0.96, 0.96, { fill: glow }, 0.06);
    for (const [across, down, size] of [
      [0.27, 0.6, 0.42],
      [0.74, 0.62, 0.38],
      [0.5, 0.48, 0.7],
    ]) {
      const scale = size * (0.85 + 0.25 * noise(x, y, size));
      pen.at(x + across, y + down, { scale }, () => pen.paint({ fill: "#ff922b" }, FLAME));
      pen.at(x + across, y + down + 0.2 * scale, { scale: scale / 2 }, () =>
        pen.paint({ fill: "#ffe8a3" }, FLAME),
      );
    }
  }

  abyss(pen, x, y) {
    const bleed = 0.5 / pen.cell;
    pen.box(x - bleed, y - bleed, 1 + 2 * bleed, 1 + 2 * bleed, { fill: pen.palette.abyss });
  }

  /** The rock face under each edge of a drop, tallest at the far one. */
  cliff(pen, x, y) {
    const { cliff, abyss } = pen.palette;
    const edges = [
      [0, 1, 0.5, 0.12],
      [-1, 0, 0.75, 0.26],
      [1, 0, 0.25, 0.26],
      [0, -1, 0, 0.72],
    ];
    for (const [across, down, turn, depth] of edges) {
      if ((this.mark(x + across, y + down) ?? "_") === "_") continue;
      pen.at(x + 0.5, y + 0.5, { turn: TAU * turn }, () => {
        for (let i = 0; i < 4; i++) {
          const luck = noise(x + i / 4, y, turn);
          const [start, foot] = [i / 4 - 0.5, depth * (0.65 + 0.6 * luck) - 0.5];
          const face = pen.c.createLinearGradient(0, -0.5 - 0.3 * depth * noise(y, x, i), 0, foot);
          face.addColorStop(0, cliff);
          face.addColorStop(1, `${abyss}00`);
          pen.box(start, -0.5, 0.25, foot + 0.5, { fill: face });
        }
        const lip = [0, 1, 2, 3, 4].map((i) => [
          i / 4 - 0.5,
          -0.48 + (i % 4 ? 0.08 * noise(x, y + i, turn) : 0),
        ]);
        pen.line([[-0.5, -0.52], ...lip, [0.5, -0.52]], { fill: shade(pen.palette.floor, -5) });
        pen.line(lip, { stroke: pen.palette.mortar, width: 0.03 });
      });
    }
  }

  crate(pen, x, y) {
    const { wood, grain } = pen.palette;
    pen.at(x + 0.5, y + 0.5, { turn: 0.3 * noise(x, y, 3) - 0.15 }, () => {
      pen.box(-0.32, -0.29, 0.72, 0.72, { fill: "#0003" }, 0.06);
      pen.box(-0.36, -0.36, 0.72, 0.72, { fill: wood, stroke: grain, width: 0.04 }, 0.04);
      pen.paint(
        { stroke: grain, width: 0.025 },
        "M-.26 -.26H.26V.26H-.26ZM-.26 .19L.19 -.26M-.19 .26L.26 -.19",
      );
    });
  }

  shadow(pen, x, y) {
    if (this.mark(x, y - 1) === "#") pen.box(x, y, 1, 0.2, { fill: "#0002" });
    if (this.mark(x - 1, y) === "#") pen.box(x, y, 0.13, 1, { fill: "#0002" });
  }

  wall(pen, x, y) {
    const { wall, mortar } = pen.palette;
    pen.box(x, y, 1, 1, { fill: shade(wall, -10), stroke: shade(wall, -10), width: 0.02 });
    for (const [across, down, width] of [
      [0, 0, 0.6],
      [0.6, 0, 0.4],
      [0, 0.5, 0.35],
      [0.35, 0.5, 0.65],
    ]) {
      const fill = shade(wall, 7 * noise(x + across, y + down) - 3);
      pen.box(x + across + 0.025, y + down + 0.025, width - 0.05, 0.45, { fill }, 0.06);
    }
    if (this.mark(x, y + 1) !== "#") pen.box(x, y + 0.84, 1, 0.16, { fill: `${mortar}77` });
  }

  coping(pen, x, y) {
    const style = { stroke: pen.palette.mortar, width: 0.06 };
    for (const far of [0, 1]) {
      if (this.mark(x, y + 2 * far - 1) !== "#")
        pen.line(
          [
            [x, y + far],
            [x + 1, y + far],
          ],
          style,
        );
      if (this.mark(x + 2 * far - 1, y) !== "#")
        pen.line(
          [
            [x + far, y],
            [x + far, y + 1],
          ],
          style,
        );
    }
  }
}
