// The pending decision: a button for each option with its odds, and the legal squares on the map.
"use strict";

const SQUARE = /^(.*) (\d+),(\d+)$/;
const QUESTIONS = table({
  intention: "What do you intend this round? The enemy will not know until all have declared.",
  move: "Pick a square, or stay.",
  action: "Pick an action.",
});

/** Never 0% or 100% for what is neither. */
const chance = (share) => (share < 0.005 ? "<1%" : share < 1 && share >= 0.995 ? ">99%" : percent(share));

class Orders {
  constructor(seat, stage, cast, choose) {
    Object.assign(this, { seat, stage, cast, choose });
    this.decision = null;
  }

  say(...content) {
    this.decision = null;
    byId("orders").replaceChildren(...content);
    byId("squares").replaceChildren();
  }

  ask(decision) {
    if (decision.id === this.decision?.id) return;
    const ways = new Map();
    const listed = [];
    for (const option of decision.options) {
      const [, way, x, y] = SQUARE.exec(option) ?? [];
      if (!way || this.stage.log.board.has(option.slice(option.indexOf(" ") + 1))) listed.push(option);
      else
        ways
          .set(way, ways.get(way) ?? [])
          .get(way)
          .push({ option, x, y });
    }
    const fields = this.stage.log.board.get(decision.chooser);
    const buttons = listed.map((option, place) => this.button(option, place));
    const tabs = [...ways].map(([way, squares]) =>
      html("button", { "data-way": way, click: () => this.mark(way, squares) }, spaced(way)),
    );
    const question = decision.kind === "reaction" ? "A reaction" : "Your pick";
    this.say(
      html(
        "h2",
        { "data-decision": decision.id },
        emblem(this.stage.liveries.of(decision.side)),
        this.cast.nameOf(decision.chooser),
      ),
      html("p", {}, QUESTIONS[decision.topic] ?? `${question}: ${spaced(decision.topic)}.`),
      html("div", { class: "ways", hidden: tabs.length ? null : "" }, tabs),
      ...buttons,
      html("p", { id: "hint", class: "odds" }),
    );
    this.decision = decision;
    byId("squares").style.setProperty("--span", fields.span);
    tabs[0]?.click();
    this.stage.camera.follow(spot(this.stage.now(decision.chooser)));
    this.stage.redraw();
    this.weighAll(decision, listed, buttons);
  }

  button(option, place) {
    const [word, ...rest] = option.split(" ");
    const target = rest.length && this.stage.log.board.has(rest.join(" ")) ? rest.join(" ") : null;
    const point = (who) => () => {
      this.stage.picked = who;
      this.stage.redraw();
    };
    return html(
      "button",
      {
        class: "option",
        "data-action": option,
        "data-target": target,
        click: () => this.choose(option),
        pointerenter: point(target),
        pointerleave: point(null),
      },
      place < 9 && html("kbd", {}, place + 1),
      html("b", {}, [spaced(word), ...(target ? [this.cast.nameOf(target)] : rest)].join(" ")),
      html("span", { class: "odds" }),
    );
  }

  /** Goes to the first option that is aimed at a combatant. */
  aim(who) {
    [...byId("orders").querySelectorAll("[data-target]")]
      .find((button) => button.dataset.target === who)
      ?.focus();
  }

  mark(way, squares) {
    for (const tab of byId("orders").querySelectorAll("[data-way]"))
      tab.setAttribute("aria-pressed", tab.dataset.way === way);
    const { decision } = this;
    const button = ({ option, x, y }) => {
      const weigh = () => {
        clearTimeout(this.timer);
        this.timer = setTimeout(
          () =>
            this.decision === decision && this.weigh(decision, option, byId("hint"), `${spaced(option)}:`),
          120,
        );
      };
      const place = { style: `--x: ${x}; --y: ${y}`, "aria-label": option, "data-action": option };
      return html("button", {
        ...place,
        click: () => this.choose(option),
        pointerenter: weigh,
        focus: weigh,
      });
    };
    byId("squares").replaceChildren(...squares.map(button));
  }

  /** One at a time, so that a quick choice leaves the server no queue. */
  async weighAll(decision, options, buttons) {
    for (const [place, option] of options.entries()) {
      if (this.decision !== decision) return;
      await this.weigh(decision, option, buttons[place].lastChild);
    }
  }

  async weigh(decision, action, element, heading) {
    const odds = await this.seat.get("/odds", { decision: decision.id, action }).catch(() => null);
    if (!odds) return;
    const lines = new Map();
    for (const { who, what, chance: share, mean } of odds.prospects) {
      const line = lines.set(who, lines.get(who) ?? []).get(who);
      const amount = mean && mean !== 1 ? ` (${mean.toFixed(1)})` : "";
      line.push(
        line.length ? " · " : "",
        `${what}${amount} `,
        html("em", {}, `${odds.exact ? "" : "≈"}${chance(share)}`),
      );
    }
    element.replaceChildren(
      heading ?? "",
      ...[...lines].map(([who, line]) => html("span", {}, `${this.cast.nameOf(who)}: `, line)),
    );
  }
}
