// Draws a log's board on a canvas. Feed it events as they come: log.append(event); stage.take(log.forward()).
"use strict";

class Stage {
  constructor(canvas, map, log) {
    Object.assign(this, { canvas, log });
    this.terrain = new Terrain(map);
    this.camera = new Camera(this.terrain);
    this.liveries = new Liveries();
    this.palette = PALETTES.light;
    /** This turn's scenes. The last is `t` of the way through, and the others are over. */
    this.scenes = [];
    this.t = 1;
    /** Everyone as last drawn, by id. */
    this.figures = new Map();
    this.picked = null;
    this.backdrop = document.createElement("canvas");
    this.asked = false;
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  now = (who) => figureOf(who, this.log.board.get(who));
  was = (who) => figureOf(who, this.log.before(who));
  livery = (figure) => this.liveries.of(figure.fields.side)[this.palette === PALETTES.dark ? "tint" : "colour"];

  /** Shows the event that the log has just folded, as finished. Returns its scene, to play by setting `t`. */
  take(event) {
    if (opensTurn(event) || event.type === "ended") this.scenes = [];
    if (event.type === "spawned") this.liveries.of(this.log.board.get(event.who)?.side);
    const scene = sceneFor(event, this);
    this.scenes.push(scene);
    this.t = 1;
    return scene;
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
    const near = (figure) => distance(point, [figure.x, figure.y - figure.lift]) < Math.max(0.5, figure.radius) * figure.scale;
    return this.layered().findLast(near) ?? null;
  }

  layered() {
    const layer = (figure) => (figure.gone === 1 ? -1 : figure.fields.inside ? 9 : figure.lift);
    return [...this.figures.values()].sort((a, b) => layer(a) - layer(b) || b.span - a.span);
  }

  pose() {
    const figures = new Map(this.log.combatants.map(([id, fields]) => [id, figureOf(id, fields)]));
    const meals = new Map();
    for (const figure of figures.values()) {
      const [host, held] = [figures.get(figure.fields.inside), figures.get(figure.fields.holds)];
      if (held && figure.fields.lifting) held.lift = 0.4;
      if (figure.gone && this.terrain.mark(Math.floor(figure.x), Math.floor(figure.y)) === "_") figure.alpha = 0.55;
      if (!host) continue;
      meals.set(host, (meals.get(host) ?? 0) + 1);
      [figure.x, figure.y] = beyond(spot(host), 2.6 + meals.get(host), host.radius * 0.62);
      figure.scale = Math.min(0.75, (0.3 * host.radius) / figure.radius);
    }
    this.scenes.at(-1)?.pose?.(this.t, figures);
    this.figures = figures;
  }

  /** A pen for a canvas of the stage's size, with the camera's view. */
  penFor(canvas, jolt = 0) {
    const { width, height, cell, bounds } = this.camera;
    const density = window.devicePixelRatio || 1;
    const [across, down] = [Math.round(width * density), Math.round(height * density)];
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    const context = canvas.getContext("2d");
    context.resetTransform();
    context.clearRect(0, 0, across, down);
    if (canvas !== this.backdrop) context.drawImage(this.backdrop, 0, jolt * cell * density);
    context.scale(cell * density, cell * density);
    context.translate(-bounds.left, jolt - bounds.top);
    return new Pen(context, this.palette, cell);
  }

  drawBackdrop() {
    const { left, top, right, bottom } = this.camera.bounds;
    const view = [left, top, right, bottom, this.camera.cell, window.devicePixelRatio, this.palette.ink].join();
    if (view === this.view) return;
    this.view = view;
    const pen = this.penFor(this.backdrop);
    this.terrain.draw(pen, left, top, right, bottom);
    // The narration names squares by number.
    const size = Math.min(0.4, 10 / pen.cell);
    const every = pen.cell < 26 ? 5 : 1;
    for (let x = 0; x < this.terrain.width; x += every) pen.text(x, x + 0.5, -0.28, size, this.palette.ash);
    for (let y = 0; y < this.terrain.height; y += every) pen.text(y, -0.3, y + 0.5, size, this.palette.ash);
  }

  draw() {
    this.asked = false;
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.pose();
    if (!width || !height) return;
    Object.assign(this.camera, { width, height });
    if (this.camera.glide(0.16)) this.redraw();
    this.drawBackdrop();
    const { scenes, figures, t } = this;
    const last = scenes.at(-1);
    const shock = last?.quake ? part(t, last.quake, 1) : 0;
    const pen = this.penFor(this.canvas, 0.07 * Math.sin(shock * TAU * 2.5) * (1 - shock));
    const time = (scene) => (scene === last ? t : 1);
    const layered = this.layered();
    const token = (figure) => drawToken(pen, figure, this.liveries.of(figure.fields.side));

    layered.filter((figure) => figure.gone === 1).forEach(token);
    pen.at(0, 0, {}, () => {
      pen.box(0, 0, this.terrain.width, this.terrain.height, {});
      pen.c.clip();
      for (const scene of scenes) scene.under?.(pen, time(scene));
    });
    for (const figure of layered) drawShadow(pen, figure);
    this.drawBrackets(pen, figures.get(this.log.clock.turn), this.palette.gold);
    layered.filter((figure) => figure.gone < 1).forEach(token);
    for (const figure of layered) {
      if (figures.has(figure.fields.holds)) drawHold(pen, figure, figures.get(figure.fields.holds));
    }
    for (const figure of layered) drawGauges(pen, figure);
    this.drawBrackets(pen, figures.get(this.picked), this.palette.ink);
    const blow = scenes.findLast((scene) => scene.blow || scene.under);
    blow?.blow?.(pen, time(blow));
    this.drawCallouts(pen);
  }

  /** Corner marks round a footprint: whose turn it is, or who is picked. */
  drawBrackets(pen, figure, stroke) {
    if (!figure || (this.log.clock.over && figure.id !== this.picked)) return;
    const half = figure.span / 2 + 0.02;
    for (let corner = 0; corner < 4; corner++) {
      pen.at(figure.x, figure.y, { turn: (TAU * corner) / 4 }, () =>
        pen.line([[half - 0.22, half], [half, half], [half, half - 0.22]], { stroke, width: 0.07 }));
    }
  }

  /** Each keeps its latest word until the turn ends, so that a still shows what a blast did to everyone. */
  drawCallouts(pen) {
    const latest = new Map();
    for (const scene of this.scenes) {
      const t = scene === this.scenes.at(-1) && scene.say ? part(this.t, scene.say.from, scene.say.from + 0.3) : 1;
      if (!scene.say || !t) continue;
      const earlier = latest.get(scene.say.who)?.at(-1);
      const kept = earlier && earlier[0].tone !== "plain" && earlier[0].tone !== scene.say.tone ? [earlier] : [];
      latest.set(scene.say.who, [...kept, [scene.say, t]]);
    }
    const bounds = this.camera.bounds;
    for (const [who, said] of latest) {
      const figure = this.figures.get(who);
      if (!figure) continue;
      const above = figure.y - figure.lift - figure.radius * figure.scale - 0.2;
      let y = Math.max(above, bounds.top + (said.length * 24 - 10) / pen.cell);
      for (const [callout, t] of said) y -= drawCallout(pen, callout, figure.x, y, t, bounds);
    }
  }
}
