// Time: playing, pausing and stepping through a log's stops.
"use strict";

// How long a line with nothing to animate stays, and the breath after one that has.
const READING_MS = 420;
const REST_MS = 140;

class Player {
  /** `changed` is called whenever the event shown, or whether it is playing, changes. */
  constructor(stage, stops, changed) {
    Object.assign(this, { stage, stops, changed, log: stage.log });
    this.playing = false;
    this.speed = 1;
    this.frame = 0;
    this.still = matchMedia("(prefers-reduced-motion: reduce)");
  }

  get atEnd() {
    return this.log.n >= this.stops.at(-1);
  }

  /** Goes to an event at once. If it was playing, it plays on from there. */
  seek(n) {
    cancelAnimationFrame(this.frame);
    this.stage.seek(clamp(n, this.stops[0], this.stops.at(-1)));
    this.stage.follow();
    this.stage.camera.glide(1);
    this.stage.redraw();
    if (this.playing) this.run(0, READING_MS);
    this.changed();
  }

  /** Goes to the next stop, and animates it. */
  advance() {
    if (this.atEnd) return this.pause();
    const next = this.stops.find((n) => n > this.log.n);
    let scene;
    while (this.log.n < next) scene = this.stage.take(this.log.forward());
    this.stage.follow();
    this.run(scene.ms ?? READING_MS, REST_MS);
    this.changed();
  }

  run(ms, rest) {
    cancelAnimationFrame(this.frame);
    let [elapsed, then] = [0, performance.now()];
    const tick = () => {
      const now = performance.now();
      // A tab that was hidden picks up where it left off.
      elapsed += Math.min(now - then, 250) * this.speed;
      then = now;
      this.stage.t = this.still.matches || !ms ? 1 : clamp(elapsed / ms);
      this.stage.draw();
      if (elapsed < ms + rest) this.frame = requestAnimationFrame(tick);
      else if (this.playing) this.advance();
    };
    this.frame = requestAnimationFrame(tick);
  }

  play() {
    if (this.atEnd) this.seek(0);
    this.playing = true;
    this.advance();
  }

  pause() {
    this.playing = false;
    this.changed();
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  step(way) {
    this.playing = false;
    if (way > 0) this.advance();
    else this.seek(this.stops.findLast((n) => n < this.log.n) ?? 0);
  }

  /** Goes to the next or the last start of a round. */
  skip(way) {
    const starts = this.stops.filter((n) => this.log.events[n].type === "round-began");
    const found = way > 0 ? starts.find((n) => n > this.log.n) : starts.findLast((n) => n < this.log.n - this.playing);
    this.seek(found ?? way * Infinity);
  }
}
