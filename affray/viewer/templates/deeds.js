// Scenes for the things that combatants do to each other. scenes.js says which event gets which.
"use strict";

const COMPASS = ["east", "southeast", "south", "southwest", "west", "northwest", "north", "northeast"];
const SWINGS = ["attack", "cut-free"];
const LUNGES = ["contact", "gap", "snatch", "shove", "grip", "trip", "disarm", "throw", "swallow", "feint"];
const STRUGGLES = ["grind", "escape", "launch", "free-weapon"];
const FAILED = /^(miss|failure)/;

const compass = (word) => (COMPASS.includes(word) ? (TAU * COMPASS.indexOf(word)) / 8 : null);
const spot = (figure) => [figure.x, figure.y];
const say = (who, words, tone = "plain", from = 0) => ({ who, words: spaced(words), tone, from });

/** The name of the throw behind a push, or null for one that stays on the ground. */
function throwBehind(log, push) {
  const cause = log.recall(
    push.n,
    (event) =>
      (["grind-applied", "grapple-applied"].includes(event.type) && event.target === push.who) ||
      (event.type === "rolled" && ["shove", "throw", "stand"].includes(event.purpose)),
  );
  const name = cause?.row ?? (cause?.purpose === "stand" ? cause.means : cause?.purpose);
  return name && !["shove", "stomp"].includes(name) ? name : null;
}

function shift(figure, turn, length) {
  if (figure) [figure.x, figure.y] = beyond(spot(figure), turn, length);
}

function tremble(figure, t, size = 0.06) {
  shift(figure, 0.4, size * Math.sin(t * TAU * 3) * (1 - t));
}

function strike(roll, who, target) {
  const turn = bearing(spot(who), spot(target));
  const landed = !FAILED.test(roll.band ?? "");
  const contact = beyond(spot(target), turn, -target.radius);
  const swung = SWINGS.includes(roll.purpose);
  const told = !landed && say(target.id, roll.band === "miss" ? "miss" : "resists");
  return {
    ms: 620,
    pose(t, figures) {
      shift(figures.get(who.id), turn, 0.42 * hump(part(t, 0.2, 0.7)) - 0.12 * hump(part(t, 0, 0.25)));
      if (!landed)
        shift(figures.get(target.id), turn + (swung ? TAU / 4 : 0), 0.18 * hump(part(t, 0.3, 0.9)));
    },
    blow(pen, t) {
      if (swung) effects.slash(pen, contact, turn, 0.5, part(t, 0.3, 0.6), landed);
      else effects.thrust(pen, beyond(contact, turn, -0.05), turn, part(t, 0.2, 0.5));
      if (landed && swung) effects.spark(pen, contact, part(t, 0.45, 0.9), 0.2);
    },
    say: told
      ? { ...told, from: 0.45 }
      : roll.band === "natural-20"
        ? say(who.id, "natural 20", "feat", 0.45)
        : null,
  };
}

/** Two who have both rolled meet in the middle, and the loser gives ground. */
function clash({ winner, loser, result }, { now }) {
  const [from, to] = [spot(now(winner)), spot(now(loser))];
  const turn = bearing(from, to);
  const middle = between(from, to, 0.5);
  return {
    ms: 750,
    focus: middle,
    pose(t, figures) {
      const meeting = 0.3 * hump(part(t, 0, 0.55));
      shift(figures.get(winner), turn, meeting);
      if (result !== "unopposed") shift(figures.get(loser), turn, -meeting);
      if (result !== "level") shift(figures.get(loser), turn, 0.25 * hump(part(t, 0.4, 1)));
    },
    blow(pen, t) {
      effects.slash(pen, beyond(middle, turn, 0.16), turn, 0.5, part(t, 0.15, 0.5), result !== "level");
      if (["level", "both-struck"].includes(result)) {
        effects.slash(
          pen,
          beyond(middle, turn, -0.16),
          turn + TAU / 2,
          0.5,
          part(t, 0.15, 0.5),
          result !== "level",
        );
      }
      effects.spark(pen, middle, part(t, 0.25, 0.7), 0.16);
    },
  };
}

function shot(roll, who, target) {
  const turn = bearing(spot(who), spot(target));
  const missed = roll.band === "miss";
  const end = missed
    ? beyond(spot(target), turn + 0.9, target.radius + 0.4)
    : beyond(spot(target), turn, -target.radius * 0.7);
  return {
    ms: 450 + Math.min(500, 35 * distance(spot(who), end)),
    focus: spot(target),
    blow: (pen, t) => effects.arrow(pen, beyond(spot(who), turn, who.radius), end, part(t, 0, 0.8)),
    say: missed ? say(target.id, "miss", "plain", 0.7) : null,
  };
}

function thrown(name, by, was, who) {
  const [from, to] = [spot(was), spot(who)];
  const height = 0.7 + 0.35 * distance(from, to);
  const way = to[0] < from[0] ? -1 : 1;
  const airborne = (t) => part(t, 0.15, 0.75);
  return {
    ms: 1250,
    quake: 0.75,
    pose(t, figures) {
      const figure = figures.get(who.id);
      [figure.x, figure.y] = between(from, to, airborne(t));
      figure.lift += height * hump(airborne(t)) + 0.12 * hump(part(t, 0.75, 0.92));
      figure.turn = way * TAU * ease(airborne(t));
      if (by) figures.get(by.id).turn = way * 0.7 * (hump(part(t, 0.15, 0.5)) - 0.6 * hump(part(t, 0, 0.15)));
    },
    under(pen, t) {
      effects.crater(pen, to, who.radius, part(t, 0.75, 1));
      effects.flight(pen, lob(from, to, height), airborne(t));
    },
  };
}

function shoved(event, by, was, who) {
  const [from, to] = [spot(was), spot(who)];
  const turn = event.feet || !by ? bearing(from, to) : bearing(spot(by), to);
  const stopped = event.stop && event.stop !== "drop";
  return {
    ms: 650,
    quake: stopped ? 0.4 : 0,
    pose(t, figures) {
      const figure = figures.get(who.id);
      [figure.x, figure.y] = between(from, to, easeOut(t));
      figure.turn = 0.35 * hump(t) * Math.sign(Math.cos(turn));
      if (stopped) shift(figure, turn, 0.2 * hump(part(t, 0.2, 0.7)));
    },
    under: (pen, t) => effects.skid(pen, from, to, easeOut(t), who.radius),
    blow: stopped ? (pen, t) => effects.spark(pen, beyond(to, turn, who.span / 2), part(t, 0.4, 0.9)) : null,
  };
}

/** Carries everyone whom an event placed from the old square to the new. */
function slide(event, { now, was }, ms = 500) {
  const movers = (event.changes ?? [])
    .filter(([kind]) => kind === "place")
    .map(([, who]) => [was(who), now(who)]);
  if (!movers.length) return {};
  return {
    ms,
    pose(t, figures) {
      for (const [from, to] of movers) {
        const figure = figures.get(to.id);
        [figure.x, figure.y] = between(spot(from), spot(to), ease(t));
      }
    },
  };
}

function wrestled(event, { now }) {
  const [who, target] = [now(event.who), now(event.target)];
  const turn = bearing(spot(who), spot(target));
  return {
    ms: 750,
    clears: true,
    pose(t, figures) {
      shift(figures.get(who.id), turn, 0.3 * hump(t));
      figures.get(target.id).lift += 0.25 * hump(t);
      tremble(figures.get(target.id), t);
    },
    say: say(who.id, event.row, "feat"),
  };
}

function cast(event, { now }) {
  const who = now(event.who);
  const caught = event.caught.map(now);
  // The area is drawn just large enough for those it caught, who are ringed: its true size is a rule.
  const reach = (from) =>
    Math.max(1.5, ...caught.map((each) => distance(from, spot(each)) - each.span / 2 + 1.2));
  const ring = (pen, t) => {
    const style = { stroke: pen.palette.ink, width: 0.05, dash: [0.12, 0.14] };
    if (t > 0.6) for (const each of caught) pen.arc(...spot(each), each.span / 2 + 0.14, style);
  };
  const scene = { ms: 1200, area: true, say: say(who.id, event.spell, "feat") };
  const glow = glowOf(event.spell);
  const turn = compass(event.aim);
  if (caught.length === 1 && caught[0].id === event.aim) {
    return {
      ...scene,
      ms: 800,
      blow: (pen, t) => effects.bolt(pen, spot(who), spot(caught[0]), ease(t), glow),
    };
  }
  if (turn !== null) {
    const mouth = beyond(spot(who), turn, who.radius * 0.5);
    const wide = caught.map((each) => 2 * Math.acos(Math.cos(bearing(mouth, spot(each)) - turn)) + 0.1);
    const spread = Math.max(TAU / 4, ...wide);
    const focus = beyond(mouth, turn, reach(mouth) / 2);
    const under = (pen, t) => {
      effects.blaze(pen, mouth, turn, spread, reach(mouth), t, glow);
      ring(pen, t);
    };
    return { ...scene, focus, under };
  }
  const centre = event.aim.split(",").map((number) => Number(number) + 0.5);
  return {
    ...scene,
    focus: centre,
    quake: 0.4,
    under(pen, t) {
      if (t < 0.4) effects.bolt(pen, spot(who), centre, t / 0.4, glow);
      else effects.blaze(pen, centre, 0, TAU, reach(centre), part(t, 0.4, 1), glow);
      ring(pen, t);
    },
  };
}

function hurt(who, words, hpBefore = 0) {
  return {
    ms: 620,
    pose(t, figures) {
      const figure = figures.get(who);
      tremble(figure, t, 0.1);
      if (t) figure.flash = 0.85 * (1 - part(t, 0, 0.45));
      figure.hp += (hpBefore - figure.hp) * (1 - ease(t));
    },
    say: say(who, words, "harm"),
  };
}

/** Eases one of a figure's numbers from what it was before the event. */
function settle(event, { was }, key, ms) {
  const from = was(event.who)[key];
  return {
    ms,
    pose(t, figures) {
      const figure = figures.get(event.who);
      figure[key] += (from - figure[key]) * (1 - ease(t));
    },
  };
}

const conditioned = (event, stage) =>
  settle(event, stage, event.condition === "airborne" ? "lift" : "lying", 350);
