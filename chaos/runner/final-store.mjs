const PAGE = 1000;
/** An ended run has a job here that is delayed until its retention is over. */
const CHORES = "workflow:workflow::chore";

async function deadLettersOf(call, { name, binding_id, function_id }) {
  // A job of a named queue goes to the handler of its kind.
  const handlerOf = ({ kind }) => function_id?.replace("chaos::", "") ?? (name === "transfer" ? name : kind);
  const dead = [];
  for (;;) {
    const request = { topic: name, binding_id, offset: dead.length, limit: PAGE };
    const page = await call("engine::queue::dlq_messages", request);
    if (page.length === 0) return dead;
    dead.push(
      ...page.map(({ payload, error }) => ({
        handler: handlerOf(payload),
        id: (payload.new_value ?? payload.old_value ?? payload).id,
        error,
      })),
    );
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

async function statusesOf(call) {
  const statuses = {};
  let cursor;
  do {
    const page = await call("workflow::list", { workflow: "chaos::order", cursor, limit: PAGE });
    for (const { id, status } of page.runs) statuses[id] = status;
    cursor = page.cursor;
  } while (cursor);
  return statuses;
}

/** Reads the `Store` through the engines' own functions. On RabbitMQ an engine counts only its own running jobs. */
export async function readStore(clients, kinds) {
  const [{ call }] = clients;
  const overviews = await Promise.all(clients.map((client) => client.call("engine::queue::overview", {})));
  const dead = [];
  for (const inbox of overviews[0].inboxes) dead.push(...(await deadLettersOf(call, inbox)));
  return {
    registers: await scan(call, "registers"),
    counters: await scan(call, "counters", ({ count }) => count),
    accounts: await scan(call, "accounts", withListedIds),
    effects: await scan(call, "effects", withListedIds),
    runs: kinds.includes("workflow") ? await statusesOf(call) : {},
    ledgers: await scan(call, "ledgers", withListedIds),
    backlog: overviews
      .flatMap(({ inboxes }) => inboxes)
      // The schedules go on ticking.
      .filter(({ name }) => !name.startsWith("cron:"))
      .map(({ name, waiting = 0, delayed = 0, running = 0 }) => ({
        name,
        jobs: waiting + running + (name === CHORES ? 0 : delayed),
      }))
      .filter(({ jobs }) => jobs > 0),
    dead,
  };
}
