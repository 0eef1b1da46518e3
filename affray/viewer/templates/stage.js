// Draws a log's board on a canvas. Feed it events as they come: log.append(event); stage.take(log.forward()).
"use strict";

class Stage {
  /** Of the scenario, it reads only the map, the sides, and the squares that objectives name. */
  constructor(canvas, { map, combatants, objectives }, log) {
    Object.assign(this, { canvas, log, objectives: Array.isArray(objectives) ? objectives : [] });
    this.terrain = new Terrain(typeof map === "string" ? map : ".");
    this.camera = new Camera(this.terrain);
    this.liveries = new Liveries(Array.isArray(combatants) ? combatants.map(({ side }) => side) : []);
    this.palette = PALETTES.light;
    /** This turn's scenes, each `t` of the way through. */
    this.scenes = [];
    /** Everyone as last drawn, by id. */
    this.figures = new Map();
    this.picked = null;
    this.backdrop = document.createElement("canvas");
    this.asked = false;
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  now = (who) => figureOf(who, this.log.board.get(who));
  was = (who) => figureOf(who, this.log.before(who));
  livery = (figure) =>
    this.liveries.of(figure.fields.side)[this.palette === PALETTES.dark ? "tint" : "colour"];

  /** Shows the event that the log has just folded, as finished. Returns its scene, for `wind` to animate. */
  take(event) {
    if (opensTurn(event) || event.type === "ended") this.scenes = [];
    const scene = sceneFor(event, this);
    for (const earlier of this.scenes) earlier.t = 1;
    this.scenes.push(scene);
    return scene;
  }

  /** Sets these scenes, played one after another, to a moment. Returns how long they last in all. */
  wind(scenes, elapsed) {
    let start = 0;
    for (const scene of scenes) {
      scene.t = scene.ms ? clamp((elapsed - start) / scene.ms) : Number(elapsed >= start);
      start += scene.ms;
    }
    return start;
  }

  /** Goes to any event, by way of the start of its turn, so that the turn's traces show. */
  seek(n) {
    this.log.seek((this.log.recall(n, opensTurn)?.n ?? 0) - 1);
    this.scenes = [];
    while (this.log.n < n) this.take(this.log.forward());
  }

  follow() {
    const focus = this.scenes.findLast((scene) => scene.focus)?.focus;
    if (focus) this.camera.follow(focus);
  }

  /** Draws before the next frame, once however often it is asked. */
  redraw() {
    if (this.asked) return;
    this.asked = true;
    requestAnimationFrame(() => this.asked && this.draw());
  }

  /** The combatant at a point of the canvas. The living come before the dead that they stand on. */
  figureAt(x, y) {
    const point = this.camera.toMap(x, y);
    const near = (figure) =>
      distance(point, [figure.x, figure.y - figure.lift]) < Math.max(0.5, figure.radius) * figure.scale;
    return this.layered().findLast(near) ?? null;
  }

  /** Bottom first. The small lie over the large, even over a flyer, so that nobody is hidden. */
  layered() {
    const layer = (figure) =>
      figure.gone === 1 ? -1 : figure.fields.inside ? 9 : Math.max(HOVER, figure.lift);
    return [...this.figures.values()].sort((a, b) => layer(a) - layer(b) || b.span - a.span);
  }

  pose() {
    const figures = new Map(this.log.combatants.map(([id, fields]) => [id, figureOf(id, fields)]));
    const meals = new Map();
    for (const figure of figures.values()) {
      const [host, held] = [figures.get(figure.fields.inside), figures.get(figure.fields.holds)];
      if (held && figure.fields.lifting) held.lift = HOVER;
      if (figure.gone && this.terrain.mark(Math.floor(figure.x), Math.floor(figure.y)) === "_")
        figure.alpha = 0.55;
      if (!host) continue;
      meals.set(host, (meals.get(host) ?? 0) + 1);
      [figure.x, figure.y] = beyond(
        spot(host),
        -TAU / 4 + 0.8 * Math.floor(meals.get(host) / 2) * (-1) ** meals.get(host),
        host.radius * 0.56,
      );
      figure.scale = Math.min(0.75, (0.3 * host.radius) / figure.radius);
    }
    // Last first: a scene that is yet to play holds its figures where the one before will leave them.
    for (const scene of this.scenes.slice().reverse())
      if (scene.t < 1 || scene.lasting) scene.pose?.(scene.t, figures);
    this.figures = figures;
  }

  /** A pen for a canvas of the stage's size, with the camera's view. */
  penFor(canvas, jolt = 0) {
    const { width, height, cell, bounds } = this.camera;
    const density = window.devicePixelRatio || 1;
    const [across, down] = [Math.round(width * density), Math.round(height * density)];
    if (canvas.width !== across || canvas.height !== down)
      Object.assign(canvas, { width: across, height: down });
    const context = canvas.getContext("2d");
    context.resetTransform();
    context.clearRect(0, 0, across, down);
    if (canvas !== this.backdrop) context.drawImage(this.backdrop, 0, jolt * cell * density);
    context.scale(cell * density, cell * density);
    context.translate(-bounds.left, jolt - bounds.top);
    const style = [cell, density, this.palette.ink].join();
    if (style !== this.style) Object.assign(this, { style, stamps: new Map() });
    return new Pen(context, this.palette, cell, this.stamps);
  }

  drawBackdrop() {
    const { left, top, right, bottom } = this.camera.bounds;
    const view = [
      left,
      top,
      right,
      bottom,
      this.camera.cell,
      window.devicePixelRatio,
      this.palette.ink,
    ].join();
    if (view === this.view) return;
    this.view = view;
    const pen = this.penFor(this.backdrop);
    this.terrain.draw(pen, left, top, right, bottom);
    for (const { side, reach = [], hold = [] } of this.objectives) {
      for (const [x, y] of [...reach, ...hold]) drawGoal(pen, x, y, this.liveries.of(side));
    }
    // The narration names squares by number.
    const size = Math.min(0.33, 10 / pen.cell);
    const every = pen.cell < 26 ? 5 : 1;
    for (let x = 0; x < this.terrain.width; x += every) pen.text(x, x + 0.5, -0.28, size, this.palette.ash);
    for (let y = 0; y < this.terrain.height; y += every)
      pen.text(y, -0.12 - 0.7 * size, y + 0.5, size, this.palette.ash);
  }

  draw() {
    this.asked = false;
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.pose();
    if (!width || !height) return;
    Object.assign(this.camera, { width, height });
    if (this.camera.glide(0.16)) this.redraw();
    this.drawBackdrop();
    const { figures } = this;
    const scenes = this.scenes.filter((scene) => scene.t > 0);
    const last = scenes.at(-1);
    const shock = last?.quake ? part(last.t, last.quake, 1) : 0;
    const pen = this.penFor(this.canvas, 0.07 * Math.sin(shock * TAU * 2.5) * (1 - shock));
    const layered = this.layered();
    const token = (figure) => drawToken(pen, figure, this.liveries.of(figure.fields.side));

    layered.filter((figure) => figure.gone === 1).forEach(token);
    for (const scene of scenes.filter((each) => each.under)) {
      pen.at(0, 0, {}, () => {
        if (scene.area) pen.c.clip(this.terrain.open);
        scene.under(pen, scene.t);
      });
    }
    for (const figure of layered) drawShadow(pen, figure, this.liveries.of(figure.fields.side));
    this.drawBrackets(pen, figures.get(this.log.clock.turn), this.palette.gold);
    const holds = layered
      .map((figure) => [figure, figures.get(figure.fields.holds)])
      .filter(([, held]) => held);
    for (const [holder, held] of holds) drawGrasp(pen, holder, held);
    layered.filter((figure) => figure.gone < 1).forEach(token);
    for (const [holder, held] of holds) drawChain(pen, holder, held);
    for (const figure of layered) drawGauges(pen, figure);
    this.drawBrackets(pen, figures.get(this.picked), this.palette.ink);
    const blow = scenes.findLast((scene) => scene.blow || scene.under || scene.clears);
    blow?.blow?.(pen, blow.t);
    this.drawCallouts(pen, scenes);
  }

  /** Corner marks round a footprint: whose turn it is, or who is picked. */
  drawBrackets(pen, figure, stroke) {
    if (!figure || (this.log.clock.over && figure.id !== this.picked)) return;
    const half = figure.span / 2 + 0.02;
    for (let corner = 0; corner < 4; corner++) {
      pen.at(figure.x, figure.y, { turn: (TAU * corner) / 4 }, () =>
        pen.line(
          [
            [half - 0.22, half],
            [half, half],
            [half, half - 0.22],
          ],
          { stroke, width: clamp(0.07, 2.5 / pen.cell, 3.5 / pen.cell) },
        ),
      );
    }
  }

  /** Each keeps its latest word until the turn ends, so that a still shows what a blast did to everyone. */
  drawCallouts(pen, scenes) {
    const latest = new Map();
    for (const scene of scenes) {
      const t =
        scene.say &&
        part(scene.t, scene.say.from, scene.say.from + Math.min(1 - scene.say.from, 200 / scene.ms));
      if (scene.clears) latest.clear();
      if (!scene.say || !t) continue;
      const earlier = latest.get(scene.say.who)?.at(-1);
      const kept =
        earlier && earlier[0].tone !== "plain" && earlier[0].tone !== scene.say.tone ? [earlier] : [];
      latest.set(scene.say.who, [...kept, [scene.say, t]]);
    }
    const bounds = this.camera.bounds;
    for (const [who, said] of latest) {
      const figure = this.figures.get(who);
      if (!figure || figure.x !== clamp(figure.x, bounds.left, bounds.right) || figure.y < bounds.top)
        continue;
      const above =
        figure.y - figure.lift - figure.radius * figure.scale - (badgesOf(figure).length ? 14 : 9) / pen.cell;
      let y = Math.max(above, bounds.top + (said.length * 24 - 10) / pen.cell);
      for (const [callout, t] of said) y -= drawCallout(pen, callout, figure.x, y, t, bounds);
    }
  }
}
