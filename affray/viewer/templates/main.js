// Reads the replay out of the page, and joins the parts to each other and to the controls.
"use strict";

const viewer = (() => {
  const source = byId("replay").textContent;
  const [header, ...events] = source
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const telling = JSON.parse(byId("telling").textContent);
  const log = new Log();
  events.forEach((event) => log.append(event));

  log.seek(events.length - 1);
  const everyone = new Map(log.combatants);
  const stage = new Stage(byId("map"), header.scenario, log);
  const cast = new Cast(stage);
  const context = {
    log,
    telling,
    liveries: stage.liveries,
    nameOf: (who) => String(everyone.get(who)?.name ?? who),
    liveryOf: (who) => stage.liveries.of(everyone.get(who)?.side),
  };

  const spoken = telling.lines.filter(([, style]) => style !== "turn");
  const stops = stopsOf(events, new Set(spoken.map(([n]) => n)));
  const player = new Player(stage, stops, show);
  const story = new Story(context, (n, told) => {
    player.playing = false;
    player.seek(told ? stops.find((stop) => stop >= n) : n);
  });
  const timeline = new Timeline(context, stops, (n) => player.seek(n));

  let addressTimer;

  function show() {
    const { round, over } = log.clock;
    const said = spoken.findLast(([n]) => n <= log.n)?.[0];
    const atStart = log.n <= stops[0];
    const words = atStart
      ? "The sides take their places."
      : spoken
          .filter(([n]) => n === said)
          .map(([, , text]) => text)
          .join(" ");
    byId("caption").textContent = player.atEnd && !over ? `${words} ${telling.unfinished}` : words;
    byId("caption").setAttribute("aria-live", player.playing ? "off" : "polite");
    byId("round").textContent = over ? "The end" : round ? `Round ${round}` : "Set-up";
    byId("play").setAttribute("aria-label", player.playing ? "Pause" : "Play");
    byId("start").hidden = !atStart || player.playing;
    byId("verdict").hidden = !over;
    document.body.classList.toggle("playing", player.playing);
    timeline.show(log.n, words);
    story.show(log.n);
    cast.update();
    // Browsers limit how often the address may change.
    clearTimeout(addressTimer);
    if (!player.playing) addressTimer = setTimeout(() => setAddress(atStart ? "" : `#event=${log.n}`), 250);
  }

  function setAddress(hash) {
    try {
      if (hash !== location.hash) history.replaceState(null, "", location.href.split("#")[0] + hash);
    } catch {
      // A page in a frame may have no address of its own.
    }
  }

  function followAddress() {
    player.playing = false;
    player.seek(Number(/event=(\d+)/.exec(location.hash)?.[1] ?? 0));
  }

  function setTheme(dark) {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    stage.palette = PALETTES[document.documentElement.dataset.theme];
    stage.redraw();
  }

  function setSpeed(by) {
    const speed = byId("speed");
    speed.selectedIndex = clamp(speed.selectedIndex + by, 0, speed.length - 1);
    player.speed = Number(speed.value);
  }

  function zoom(factor) {
    stage.camera.zoom(factor);
    stage.follow();
    stage.redraw();
  }

  function showPanel(name) {
    for (const tab of document.querySelectorAll("[data-panel]")) {
      tab.setAttribute("aria-pressed", tab.dataset.panel === name);
      byId(tab.dataset.panel).hidden = tab.dataset.panel !== name;
    }
    show();
  }

  function save() {
    const href = URL.createObjectURL(new Blob([source], { type: "application/jsonl" }));
    html("a", { href, download: telling.file }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  const actions = {
    play: () => player.toggle(),
    back: () => player.step(-1),
    forward: () => player.step(1),
    "last-round": () => player.skip(-1),
    "next-round": () => player.skip(1),
    first: () => player.seek(0),
    last: () => player.seek(Infinity),
    faster: () => setSpeed(1),
    slower: () => setSpeed(-1),
    closer: () => zoom(1.4),
    farther: () => zoom(1 / 1.4),
    theme: () => setTheme(stage.palette !== PALETTES.dark),
    link: () => copy(`${location.href.split("#")[0]}#event=${log.n}`, "Link to this moment copied"),
    help: () => byId("key").open || byId("key").showModal(),
    save,
  };
  const keys = table({
    " ": "play",
    k: "play",
    ArrowLeft: "back",
    ArrowRight: "forward",
    PageUp: "last-round",
    PageDown: "next-round",
    Home: "first",
    End: "last",
    ">": "faster",
    "<": "slower",
    "+": "closer",
    "=": "closer",
    "-": "farther",
    t: "theme",
    l: "link",
    "?": "help",
  });

  for (const button of document.querySelectorAll("[data-do]")) button.onclick = actions[button.dataset.do];
  for (const tab of document.querySelectorAll("[data-panel]"))
    tab.onclick = () => showPanel(tab.dataset.panel);
  // A button that was clicked gives the space bar back to the player; one reached by keyboard keeps it.
  document.addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
  document.addEventListener("keydown", (event) => {
    const ownKey =
      event.target.matches("select") ||
      (event.key === " " && event.target.matches("button, [type=checkbox]"));
    if (ownKey || event.ctrlKey || event.metaKey || event.altKey || byId("key").open || !keys[event.key])
      return;
    event.preventDefault();
    const byRound = event.shiftKey && { ArrowLeft: "last-round", ArrowRight: "next-round" }[event.key];
    actions[byRound || keys[event.key]]();
  });
  byId("speed").onchange = () => setSpeed(0);
  byId("everything").onchange = (event) => {
    story.build(event.target.checked);
    showPanel("lines");
  };

  byId("map").onpointermove = byId("map").onpointerdown = (event) => {
    if (event.type === "pointermove" && event.buttons) {
      stage.camera.pan(event.movementX, event.movementY);
      return stage.redraw();
    }
    const id = stage.figureAt(event.offsetX, event.offsetY)?.id ?? null;
    if (id === stage.picked) return;
    stage.picked = id;
    stage.redraw();
    cast.update();
  };
  byId("map").onpointerleave = (event) => event.pointerType === "mouse" && cast.pick(null);

  const ending = telling.lines.find(([, style]) => style === "result");
  const winner = events.at(-1).outcome?.winner;
  if (ending) byId("verdict").append(winner ? emblem(stage.liveries.of(winner)) : "", ending[2]);
  byId("link").hidden = /^(about|blob|data):/.test(location.href);
  byId("field").style.setProperty("--tallness", (stage.terrain.height + 1) / (stage.terrain.width + 1));
  fillKey(stage, events);

  const darkness = matchMedia("(prefers-color-scheme: dark)");
  darkness.onchange = () => setTheme(darkness.matches);
  window.onhashchange = followAddress;
  setTheme(darkness.matches);
  setSpeed(0);
  followAddress();
  stage.draw();
  stage.camera.glide(1);
  return { log, stage, player, stops };
})();
