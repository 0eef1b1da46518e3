// The timeline: rounds, kills and throws, and each side's chance to win if the page has that.
"use strict";

class Timeline {
  /** `stops` are the events that it can rest on, spaced evenly. */
  constructor({ log, telling, nameOf, liveryOf, liveries }, stops, jump) {
    Object.assign(this, { stops, outlook: telling.outlook, slider: byId("slider") });
    this.slider.max = stops.length - 1;
    this.slider.addEventListener("input", () => jump(stops[this.slider.valueAsNumber]));
    const rounds = log.events.filter((event) => event.type === "round-began");
    rounds.forEach(({ n, round }, place) => {
      const [left, right] = [this.share(n), this.share(rounds[place + 1]?.n ?? Infinity)];
      const style = `left: ${100 * left}%; width: ${100 * (right - left)}%`;
      byId("rounds").append(html("span", { style }, html("b", {}, html("i", {}, "Round "), round)));
    });
    const mark = (kind, n, title, picture, colour) => {
      const style = `left: ${100 * this.share(n)}%; --side: ${colour}`;
      const attributes = { class: kind, title, "aria-label": title, tabindex: -1, style, click: () => jump(n) };
      byId("marks").append(html("button", attributes, icon(picture)));
    };
    for (const event of log.events) {
      const { n, type, who, condition } = event;
      const how = type === "pushed" && throwBehind(log, event);
      if (how) mark("throw", n, `${nameOf(who)}: ${spaced(how)}`, "thrown", liveryOf(who).colour);
      // One who falls and then dies of it goes out once.
      if (type === "went-out" && event.changes?.some((change) => change[2] === "out")) {
        mark("kill", n, `${nameOf(who)}: ${condition}`, condition, liveryOf(who).colour);
      }
    }
    byId("marks").classList.toggle("crowded", byId("marks").childElementCount > 40);
    if (this.outlook) this.graph(liveries, jump);
  }

  /** The place of the last stop at or before an event. */
  place(n) {
    return Math.max(0, this.stops.findLastIndex((stop) => stop <= n));
  }

  share(n) {
    return this.place(n) / Math.max(1, this.stops.length - 1);
  }

  /** The sides' chances as bands, stacked from the top. What is left over is draws and timeouts. */
  graph(liveries, jump) {
    const { sides, points, rollouts, turning } = this.outlook;
    const edge = (count) =>
      points.map(({ n, wins }, place) => {
        const above = wins.slice(0, count).reduce((total, each) => total + each, 0);
        return `${place ? 100 * this.share(n - 1) : 0},${(100 * above) / rollouts}`;
      });
    const bands = sides.map((side, place) => [
      svg("polygon", { points: [...edge(place), ...edge(place + 1).reverse()].join(" "), fill: liveries.of(side).colour }),
      svg("polyline", { points: edge(place + 1).join(" ") }),
    ]);
    const picture = { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": "Chances to win" };
    byId("graph").hidden = byId("chances").hidden = false;
    byId("graph").append(
      svg("svg", picture, bands.map(([band]) => band), bands.slice(0, -1).map(([, line]) => line), svg("path", { d: "M0 50H100" })),
      html("div", { class: "names" }, sides.map((side) => html("span", {}, side))),
    );
    this.readings = sides.map(() => html("b", {}));
    byId("chances").title = `From ${rollouts} rollouts at each of ${points.length} moments`;
    byId("chances").append(
      html("span", {}, "Chance to win"),
      ...sides.map((side, place) => html("span", {}, emblem(liveries.of(side)), `${side} `, this.readings[place])),
    );
    if (!turning) return;
    const [left, right] = [this.share(turning.start - 1), this.share(turning.end - 1)];
    byId("graph").append(html("div", { class: "swing", style: `left: ${100 * left}%; width: ${100 * (right - left)}%` }));
    const words = `Turning point: ${turning.side} ${percent(turning.before / rollouts)} → ${percent(turning.after / rollouts)}`;
    byId("chances").append(html("button", { id: "turning", click: () => jump(turning.start) }, `◆ ${words}`));
  }

  show(n, words) {
    this.slider.value = this.place(n);
    this.slider.setAttribute("aria-valuetext", words);
    byId("track").style.setProperty("--done", `${100 * this.share(n)}%`);
    if (!this.outlook) return;
    const { points, rollouts } = this.outlook;
    const { wins } = points.findLast((point) => this.place(point.n - 1) <= this.place(n)) ?? points[0];
    this.readings.forEach((reading, place) => (reading.textContent = percent(wins[place] / rollouts)));
  }
}
