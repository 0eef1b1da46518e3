// The key to the map. It lists only what this battle has.
"use strict";

function fillKey({ terrain, objectives }, events) {
  for (const mark of Object.keys(GROUNDS).filter((each) => terrain.rows.some((row) => row.includes(each)))) {
    const swatch = html("canvas", { width: 56, height: 56 });
    const pen = new Pen(swatch.getContext("2d"), PALETTES.light, 28);
    pen.c.setTransform(56, 0, 0, 56, 0, -56);
    new Terrain(`.\n${mark}`).draw(pen, 0, 0, 1, 2);
    byId("grounds").append(html("li", {}, swatch, GROUNDS[mark]));
  }
  const met = events
    .flatMap((event) => event.changes ?? [])
    .flatMap(([kind, , what]) =>
      kind === "add"
        ? [what]
        : kind === "spawn"
          ? [...(what.conditions ?? []), ...["shield", "mounted"].filter((name) => what[name])]
          : [],
    );
  byId("goals").hidden = !objectives.some(({ reach, hold }) => reach || hold);
  for (const name of [...new Set(met)].sort())
    byId("badges").append(html("li", {}, icon(name), spaced(name)));
}
