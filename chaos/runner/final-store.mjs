const PAGE = 1000;

async function deadLettersOf(call, { name, binding_id, function_id = `chaos::${name}` }) {
  const handler = function_id.replace("chaos::", "");
  const dead = [];
  for (;;) {
    const request = { topic: name, binding_id, offset: dead.length, limit: PAGE };
    const page = await call("engine::queue::dlq_messages", request);
    if (page.length === 0) return dead;
    dead.push(...page.map(({ payload, error }) => ({ handler, id: (payload.new_value ?? payload).id, error })));
  }
}

const withListedIds = (value) => ({ ...value, ids: value.ids.trim().split(" ") });

async function scan(call, scope, select = (value) => value) {
  const values = {};
  let cursor;
  do {
    const page = await call("state::scan", { scope, cursor, limit: PAGE });
    for (const { key, value } of page.entries) values[key] = select(value);
    cursor = page.cursor;
  } while (cursor);
  return values;
}

/** Reads the `Store` through the engines' own functions. On RabbitMQ an engine counts only its own running jobs. */
export async function readStore(clients) {
  const [{ call }] = clients;
  const overviews = await Promise.all(clients.map((client) => client.call("engine::queue::overview", {})));
  const dead = [];
  for (const inbox of overviews[0].inboxes) dead.push(...(await deadLettersOf(call, inbox)));
  return {
    registers: await scan(call, "registers"),
    counters: await scan(call, "counters", ({ count }) => count),
    accounts: await scan(call, "accounts", withListedIds),
    effects: await scan(call, "effects", withListedIds),
    backlog: overviews
      .flatMap(({ inboxes }) => inboxes)
      .map(({ name, waiting = 0, delayed = 0, running = 0 }) => ({ name, jobs: waiting + delayed + running }))
      .filter(({ jobs }) => jobs > 0),
    dead,
  };
}
