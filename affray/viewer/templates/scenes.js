// How each kind of event looks. An event with no scene here still folds, and the map shows what it changed.
//
// Every part of a scene is optional:
//   ms, focus           how long it lasts, and where the camera should look
//   pose(t, figures)    moves figures about while it plays, or for the rest of the turn if it is `lasting`
//   under(pen, t)       draws on the ground, for the rest of the turn; walls stop it if it is an `area`
//   blow(pen, t)        draws over the tokens, until the next blow, or a scene that `clears`
//   say, quake          a word over somebody's head, and the `t` at which the ground shakes
"use strict";

const SCENES = table({
  moved(event, { now, was, livery }) {
    const who = now(event.who);
    const points = [
      spot(was(event.who)),
      ...event.path.map(([x, y]) => [x + who.span / 2, y + who.span / 2]),
    ];
    return {
      ms: Math.min(1000, 260 + 95 * event.path.length),
      pose(t, figures) {
        const figure = figures.get(who.id);
        [figure.x, figure.y] = along(points, ease(t)).at(-1);
        if (event.manner === "vault") figure.lift += 0.8 * hump(t);
        else if (!who.lift) figure.lift += 0.07 * Math.abs(Math.sin(ease(t) * event.path.length * Math.PI));
      },
      under: (pen, t) => effects.footsteps(pen, points, ease(t), livery(who)),
    };
  },

  pushed(event, { now, was, log }) {
    const [by, name] = [event.by ? now(event.by) : null, throwBehind(log, event)];
    return name
      ? thrown(name, by, was(event.who), now(event.who))
      : shoved(event, by, was(event.who), now(event.who));
  },

  "pushed-out"(event, stage) {
    const [from, to] = [spot(stage.was(event.who)), spot(stage.now(event.who))];
    return { ...slide(event, stage, 800), under: (pen, t) => effects.skid(pen, from, to, ease(t), 0.5) };
  },

  rolled(event, { now }) {
    if (event.purpose === "save" || event.purpose === "stand") {
      return event.band === "success"
        ? { say: say(event.who, event.purpose === "save" ? "saves" : "stands") }
        : {};
    }
    if (event.purpose === "melee") return { ms: 180, say: say(event.who, event.total) };
    if (!event.target || event.target === event.who) return {};
    const [who, target] = [now(event.who), now(event.target)];
    if (event.purpose === "shot") return shot(event, who, target);
    if (SWINGS.includes(event.purpose) || LUNGES.includes(event.purpose)) return strike(event, who, target);
    if (!STRUGGLES.includes(event.purpose)) return {};
    return {
      ms: 600,
      pose: (t, figures) => [who, target].forEach(({ id }) => tremble(figures.get(id), t, 0.12)),
    };
  },

  "hit-unrolled": (event, { now }) => strike({ purpose: "attack" }, now(event.who), now(event.target)),

  chose(event, { now }) {
    const who = now(event.who);
    const [word, way] = event.action.split(" ");
    if (word === "stomp") {
      return {
        ms: 1000,
        quake: 0.4,
        area: true,
        pose: (t, figures) => (figures.get(who.id).lift += 0.5 * hump(part(t, 0, 0.4))),
        under: (pen, t) =>
          t > 0.4 &&
          effects.rings(pen, spot(who), who.radius, who.radius + 2, part(t, 0.4, 1), pen.palette.gold),
        say: say(who.id, word, "feat"),
      };
    }
    if (!word.endsWith("sweep") || compass(way) === null) return {};
    return {
      ms: 1000,
      area: true,
      pose: (t, figures) => (figures.get(who.id).turn = TAU * ease(t)),
      under: (pen, t) => effects.sweep(pen, spot(who), compass(way), who.radius, who.radius + 3.8, t),
      say: say(who.id, word, "feat"),
    };
  },

  fell(event, { now, was, terrain }) {
    const who = now(event.who);
    const pit = terrain.mark(Math.floor(who.x), Math.floor(who.y)) === "_";
    return {
      ms: 950,
      quake: pit ? 0 : 0.7,
      lasting: pit,
      pose(t, figures) {
        const figure = figures.get(who.id);
        if (pit && !figure.gone)
          Object.assign(figure, { scale: 1 - 0.72 * t * t, turn: 1.4 * TAU * t * t, alpha: 1 - 0.45 * t });
        if (!pit) figure.lift += 1.4 * (1 - part(t, 0, 0.7) ** 2);
      },
      under(pen, t) {
        if (pit) effects.rings(pen, spot(who), who.radius * 1.4, who.radius * 0.4, t, "#8fa3c8");
        else effects.crater(pen, spot(who), who.radius, part(t, 0.7, 1));
      },
      say: say(who.id, `falls ${event.feet} ft`, "feat"),
    };
  },

  swallowed(event, { was }) {
    const from = was(event.who);
    return {
      ms: 900,
      clears: true,
      pose(t, figures) {
        const figure = figures.get(event.who);
        [figure.x, figure.y] = between(spot(from), spot(figure), ease(t));
        figure.scale += (1 - figure.scale) * (1 - t);
        figures.get(event.by).scale += 0.12 * hump(t);
      },
      say: say(event.who, "swallowed", "feat"),
    };
  },

  engaged(event, { now }) {
    const fighters = [event.who, ...(event.joined ?? [])].map(now);
    const foe = (figure) => now(figure.fields.side === fighters[0].fields.side ? event.target : event.who);
    const ways = fighters.map((figure) => [figure, bearing(spot(figure), spot(foe(figure)))]);
    return {
      ms: 450,
      pose: (t, figures) => ways.forEach(([{ id }, turn]) => shift(figures.get(id), turn, 0.2 * hump(t))),
      blow: (pen, t) =>
        ways.forEach(([figure, turn]) => effects.thrust(pen, beyond(spot(figure), turn, 0.52), turn, t)),
    };
  },

  cast,
  exchanged: clash,
  "grind-applied": wrestled,
  "grapple-applied": wrestled,
  damaged: (event, { was }) => hurt(event.who, `−${event.lost}`, was(event.who).hp),
  injured: (event) => hurt(event.who, "injury"),
  healed: (event, stage) => ({
    ...settle(event, stage, "hp", 600),
    say: say(event.who, `+${event.gained}`, "help"),
  }),
  "went-out": (event, stage) => (event.condition === "fallen" ? {} : settle(event, stage, "gone", 650)),
  "condition-gained": (event, stage) => ({
    ...conditioned(event, stage),
    say: say(event.who, event.condition),
  }),
  "condition-lost": conditioned,
  "hold-taken": (event) => ({
    ms: 550,
    clears: true,
    pose: (t, figures) => tremble(figures.get(event.target), t, 0.1),
  }),
  "grip-changed": (event) => (event.grip === "grappled" ? {} : { say: say(event.target, event.grip) }),
  lifted: (event, stage) => ({
    ...settle({ who: event.target }, stage, "lift", 700),
    say: say(event.target, "lifted", "feat"),
  }),
  unmoved: (event) => ({ say: say(event.who, event.thanks_to) }),
  blocked: (event) => ({ say: say(event.who, "blocked") }),
  "shield-harmed": (event) => ({ say: say(event.who, event.broken ? "shield broken" : "shield damaged") }),
  "weapon-lost": (event) => ({ say: say(event.who, event.stuck_in ? "weapon stuck" : "disarmed") }),
  disrupted: (event) => ({ say: say(event.who, "disrupted") }),
});

/** The scene for the event that the log has just folded. */
function sceneFor(event, stage) {
  let scene = slide(event, stage);
  try {
    scene = { ...scene, ...SCENES[event.type]?.(event, stage) };
  } catch (error) {
    // Another ruleset may give a type of the same name other fields.
    console.warn(`Event ${event.n} is shown plainly: ${error}`);
  }
  const focus = event.who && stage.log.board.has(event.who) ? spot(stage.now(event.who)) : null;
  return { t: 1, ms: scene.say ? 300 : 0, focus, ...scene };
}
