// Colours, shapes and icons, and a pen that draws them on a canvas whose unit is one square.
"use strict";

const TAU = 2 * Math.PI;
const SERIF = '"Iowan Old Style", "Palatino Linotype", Palatino, Charter, Georgia, serif';
const SANS = 'system-ui, -apple-system, "Segoe UI", Roboto, sans-serif';

const PALETTES = {
  light: {
    floor: [41, 40, 83],
    seam: "#c2b394",
    pebble: "#a99a7c",
    tuft: "#7f8b55",
    wall: [28, 10, 36],
    mortar: "#37312b",
    cliff: "#8b7657",
    abyss: "#141a26",
    wood: "#b98a50",
    grain: "#6b4720",
    ink: "#2a231b",
    glow: "#fffaf0",
    gold: "#b87a00",
    ash: "#8d8576",
  },
  dark: {
    floor: [222, 13, 24],
    seam: "#23272f",
    pebble: "#646b7a",
    tuft: "#66795a",
    wall: [222, 9, 46],
    mortar: "#15171c",
    cliff: "#4a4f5e",
    abyss: "#04050a",
    wood: "#8a653b",
    grain: "#3d2810",
    ink: "#f3ecdd",
    glow: "#14161b",
    gold: "#ffc94d",
    ash: "#8b919d",
  },
};

const NIGHT = "#17140f";
const BONE = "#fff8ea";
const BLOOD = "#d6232e";
const BRASS = "#f4c044";
const LEAF = "#1d8a4a";

function polygon(corners, turn, radius) {
  const points = Array.from({ length: corners }, (_, i) => {
    const angle = TAU * (i / corners + turn);
    return `${(radius * Math.cos(angle)).toFixed(3)} ${(radius * Math.sin(angle)).toFixed(3)}`;
  });
  return `M${points.join("L")}Z`;
}

// Each side has a shape as well as a colour. The lists differ in length, so many sides still differ.
const SHAPES = [
  "M1 0A1 1 0 1 1 -1 0A1 1 0 1 1 1 0Z",
  polygon(6, 1 / 12, 1.08),
  "M-.6 -.92H.6Q.92 -.92 .92 -.6V.6Q.92 .92 .6 .92H-.6Q-.92 .92 -.92 .6V-.6Q-.92 -.92 -.6 -.92Z",
  polygon(4, 0, 1.18),
  polygon(5, -1 / 4, 1.1),
];
const COLOURS = Object.entries({
  blue: ["#2563c9", "#8fbaff"],
  red: ["#c2380c", "#ffa585"],
  green: ["#17794f", "#7fdcae"],
  purple: ["#8143b8", "#d2a9f7"],
  yellow: ["#8a6a00", "#f0d264"],
  teal: ["#0e7484", "#7fd8e6"],
  pink: ["#b0306e", "#ff9fca"],
});

/** Hands out a look to each side, in the order they are first asked for. A side named for a colour gets it. */
class Liveries {
  constructor(sides) {
    this.sides = new Map();
    this.free = COLOURS.filter(([name]) => !sides.some((side) => Liveries.named(side, name)));
    for (const side of sides) this.of(side);
  }

  static named(side, colour) {
    return [colour, `${colour}s`].includes(String(side).toLowerCase());
  }

  of(side) {
    if (!this.sides.has(side)) {
      const place = this.sides.size;
      const own = COLOURS.find(([name]) => Liveries.named(side, name));
      const [, [colour, tint]] = own ?? this.free.shift() ?? COLOURS[place % COLOURS.length];
      this.sides.set(side, { colour, tint, shape: SHAPES[place % SHAPES.length] });
    }
    return this.sides.get(side);
  }
}

const SHIELD = "M12 3l7 3v6c0 4-3 7-7 9c-4-2-7-5-7-9V6z";
const PADLOCK = "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3";

// Strokes in a box of 24, for the canvas and the page alike.
const ICONS = table({
  prone: "M12 4v11M7 10l5 5l5-5M5 20h14",
  grappled: "M10 7H8a5 5 0 0 0 0 10h2M14 7h2a5 5 0 0 1 0 10h-2M9 12h6",
  restrained: PADLOCK,
  pinned: PADLOCK,
  helpless: "M12 4v10M12 19.5v.1",
  misdirected: "M8 8a4 4 0 1 1 6 3.5c-1.5 1-2 1.5-2 3M12 19.5v.1",
  winded: "M3 9h11a3 3 0 1 0-3-3M3 15h14a3 3 0 1 1-3 3",
  stance: SHIELD,
  shield: SHIELD,
  "shield-damaged": `${SHIELD}M13 4l-3 6l4 3`,
  "shield-broken": "M9 4L4 6v6c0 4 2 6 5 8M15 4l5 2v6c0 4-2 6-5 8M13 3l-3 7l4 4l-2 7",
  airborne: "M2 9c4-3 8-1 10 6c2-7 6-9 10-6",
  disarmed: "M20 4l-5 5M11 13l-7 7M5 13l6 6M10 6v-2M18 14h2",
  "weapon-stuck": "M12 3v14M8 7h8M4 17h16M7 21h10",
  "arm-locked": "M5 5l3 13l11-5M16 4l4 4M20 4l-4 4",
  choking: "M12 6a6 6 0 1 0 .1 0M2 12h7M15 12h7",
  swallowed: "M3 6l4.5 5L12 6l4.5 5L21 6M3 19l4.5-4l4.5 4l4.5-4l4.5 4",
  moving: "M5 6l6 6l-6 6M13 6l6 6l-6 6",
  mounted: "M7 20C2 10 6 4 12 4s10 6 5 16M5 20h4M15 20h4",
  unconscious: "M6 6h12L6 18h12",
  critical: "M12 5v14M5 12h14",
  down: "M6 6l12 12M18 6L6 18",
  fallen: "M6 5l6 6l6-6M6 13l6 6l6-6",
  dead: "M8 21v-4c-3-1-4-4-4-6a8 8 0 0 1 16 0c0 2-1 5-4 6v4zM9 11v1M15 11v1M12 18v3",
  die: "M12 2l9 5v10l-9 5l-9-5V7zM12 7l5 9H7z",
  note: "M4 5h16v11h-9l-5 4v-4H4zM8 9h8M8 12h5",
  thrown: "M3 19C5 4 16 2 19 17M14.5 14l4.5 4.5l3-5.5",
});

const paths = new Map();

function pathOf(text) {
  if (!paths.has(text)) paths.set(text, new Path2D(text));
  return paths.get(text);
}

/** A number in [0, 1) that is always the same for the same arguments. */
function noise(x, y, salt = 0) {
  const wave = Math.sin(x * 127.1 + y * 311.7 + salt * 74.7) * 43758.5453;
  return wave - Math.floor(wave);
}

const clamp = (value, low = 0, high = 1) => Math.min(high, Math.max(low, value));
const spaced = (word) => String(word).replaceAll("-", " ");

class Pen {
  /** `cell` is a square's width in CSS pixels. Pens with the same one and palette may share `stamps`. */
  constructor(context, palette, cell, stamps = new Map()) {
    Object.assign(this, { c: context, palette, cell, stamps });
    context.lineCap = context.lineJoin = "round";
  }

  /** Draws with the origin moved, and puts everything back. */
  at(x, y, { scale = 1, turn = 0, alpha = 1 }, draw) {
    const c = this.c;
    c.save();
    c.translate(x, y);
    if (turn) c.rotate(turn);
    c.scale(scale, scale);
    c.globalAlpha *= clamp(alpha);
    draw();
    c.restore();
  }

  /** Draws a thing once for each `look`, and copies it from then on: a hundred tokens must fit in a frame. */
  stamp(look, x, y, half, draw) {
    const { a: scale, e: left, f: top } = this.c.getTransform();
    const reach = Math.ceil(half * scale);
    // Few large things fit in view, and their copies would fill memory.
    if (reach > 64) return this.at(x, y, {}, () => draw(this));
    if (!this.stamps.has(look)) {
      if (this.stamps.size > 1500) this.stamps.clear();
      const canvas = Object.assign(document.createElement("canvas"), { width: 2 * reach, height: 2 * reach });
      const own = new Pen(canvas.getContext("2d"), this.palette, this.cell);
      own.c.setTransform(scale, 0, 0, scale, reach, reach);
      draw(own);
      this.stamps.set(look, canvas);
    }
    // On whole pixels, or it would blur.
    const corner = (at, offset) => (Math.round(at * scale + offset) - reach - offset) / scale;
    this.c.drawImage(
      this.stamps.get(look),
      corner(x, left),
      corner(y, top),
      (2 * reach) / scale,
      (2 * reach) / scale,
    );
  }

  /** Paints a path given as text, or else the one that has just been traced. */
  paint({ fill, stroke, width = 0.05, dash }, text) {
    const c = this.c;
    const path = text ? [pathOf(text)] : [];
    if (fill) {
      c.fillStyle = fill;
      c.fill(...path);
    }
    if (stroke) {
      c.strokeStyle = stroke;
      c.lineWidth = width;
      if (dash) c.setLineDash(dash);
      c.stroke(...path);
      if (dash) c.setLineDash([]);
    }
  }

  line(points, style) {
    this.c.beginPath();
    for (const [x, y] of points) this.c.lineTo(x, y);
    this.paint(style);
  }

  arc(x, y, radius, style, from = 0, to = TAU) {
    this.c.beginPath();
    this.c.arc(x, y, Math.max(0, radius), from, to);
    this.paint(style);
  }

  box(x, y, width, height, style, corner = 0) {
    this.c.beginPath();
    this.c.roundRect(x, y, width, height, corner);
    this.paint(style);
  }

  /** An icon, or the first letter of a name that has none. */
  icon(name, x, y, size, colour) {
    if (!ICONS[name]) return this.text(String(name).slice(0, 1).toUpperCase(), x, y, size, colour);
    const style = { stroke: colour, width: 3 };
    this.at(x - size / 2, y - size / 2, { scale: size / 24 }, () => this.paint(style, ICONS[name]));
  }

  // Browsers round tiny fonts badly, so text is set large and scaled down.
  text(words, x, y, size, colour, family = SANS) {
    this.at(x, y, { scale: size / 32 }, () => {
      Object.assign(this.c, { font: `700 32px ${family}`, textAlign: "center", fillStyle: colour });
      this.c.fillText(words, 0, 11.5);
    });
  }

  measure(words, size, family = SANS) {
    this.c.font = `700 32px ${family}`;
    return (this.c.measureText(words).width * size) / 32;
  }
}
