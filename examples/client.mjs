// A whole battle against an agent, with no rules on this side. It needs Node.js 18 or later.
//   affray serve
//   node examples/client.mjs [http://127.0.0.1:8000] [SCENARIO]
const [server = "http://127.0.0.1:8000", scenario = "ogre-bridge"] = process.argv.slice(2);
let headers = {};

async function call(path, body) {
  const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const reply = await fetch(`${server}/v1${path}`, { ...options, headers });
  const data = await reply.json();
  if (!reply.ok) throw new Error(`${data.error.code}: ${data.error.message}`);
  return data;
}

// By default a person plays the first side.
const created = await call("/battles", { scenario });
const [[side, token]] = Object.entries(created.tokens);
const battle = `/battles/${created.battle}`;
headers = { authorization: `Bearer ${token}` };

/** Walks toward the nearest enemy, and else takes the first option, which is the most forceful. */
function pick({ decision, state }) {
  if (decision.kind !== "move") return decision.options[0];
  const foes = Object.values(state).filter((each) => each.side !== side && !each.out);
  const gap = ([x, y]) => Math.min(...foes.map(({ at }) => Math.max(Math.abs(at[0] - x), Math.abs(at[1] - y))));
  const end = (option) => / (\d+),(\d+)$/.exec(option)?.slice(1).map(Number) ?? state[decision.chooser].at;
  return decision.options.reduceRight((best, option) => (gap(end(option)) < gap(end(best)) ? option : best));
}

let update = await call(`${battle}/events`);
while (!update.outcome) {
  const { decision, next } = update;
  if (decision.side !== side) {
    update = await call(`${battle}/events?since=${next}&wait=30`);
    continue;
  }
  const choice = { decision: decision.id, action: pick(update) };
  if (decision.kind === "action" && choice.action !== "pass") {
    const [likely] = (await call(`${battle}/odds?${new URLSearchParams(choice)}`)).prospects;
    const odds = likely ? ` (${likely.who} ${likely.what}: ${Math.round(100 * likely.chance)}%)` : "";
    console.log(`${decision.chooser}: ${choice.action}${odds}`);
  }
  update = await call(`${battle}/choices`, { ...choice, since: next });
  for (const event of update.events) if (event.type === "went-out") console.log(`  ${event.who} is ${event.condition}`);
}
const { winner, ending, rounds } = update.outcome;
console.log(`${winner ? `Victory for ${winner}` : `A ${ending}`} in round ${rounds}.`);
