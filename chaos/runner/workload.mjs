import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { MOST_ATTEMPTS } from "../history/entries.ts";
import { OPERATIONS } from "./operations.mjs";
import { randomFor } from "./random.mjs";

const OUTCOMES = { NOT_APPLIED: "refused", function_not_found: "refused", OUTCOME_UNKNOWN: "unknown" };
const GROUPS = [0, 1, 2];
/** While faults last, all lanes together send about this many bursts a second. */
const BURSTS_PER_SECOND = 4;
/** How many of the lanes a fault wakes, about. */
const SURGING_LANES = 7;
/** Most outlast the engine's own deadlines, so that its verdict arrives. The short one makes the SDK give its own. */
const TIMEOUTS_MS = [1000, 15_000, 15_000, 15_000];

function drawTask(lane, id, era) {
  const { kind, random } = lane;
  const [group, to] = random.shuffle(GROUPS).map((index) => `${kind}-${era}-${index}`);
  return {
    kind,
    id,
    group,
    alias: `also-${group}`,
    to: kind === "transaction" ? to : undefined,
    fails: random.chance(0.1) ? random.pick([1, 1, 1, 2, 2, MOST_ATTEMPTS]) : 0,
    workMs: random.between(0, 20),
    ...OPERATIONS[kind].draw?.(random, lane),
  };
}

/** What the history keeps of a result. */
function factsOf(result) {
  const { new_value, messageReceiptId: receipt, replayed, duplicate, cancelled, status, result: value } = result ?? {};
  return { count: new_value?.count, receipt, replayed, duplicate, cancelled, status, value: value ?? result?.echo };
}

/** The means by which an operation makes and records its calls. */
function meansFor(task, lane, { burst, timeoutMs: firstTimeoutMs }, { record, signal }) {
  const repeatsAnyway = lane.random.chance(0.1);
  let timeoutMs = firstTimeoutMs;
  async function exchange(client, request, [before, after], more) {
    const entry = { id: task.id, engine: client.engine, ...more };
    record({ type: before, ...entry, ...(before === "call" && { burst, ...task }) });
    const reply = await request(client, timeoutMs).then(
      (result) => ({ outcome: "acknowledged", ...factsOf(result) }),
      ({ reason, code, message }) => ({ outcome: OUTCOMES[reason ?? code] ?? "unclear", code, error: message }),
    );
    record({ type: after, ...entry, ...reply });
    return reply;
  }
  async function untilAnswered(attempt) {
    for (let tries = 0; !signal.aborted; tries++) {
      if (!["refused", "unknown"].includes((await attempt(tries)).outcome)) return;
      // Repeats that outran a slow engine would bury it.
      timeoutMs = Math.max(...TIMEOUTS_MS);
      await sleep(250);
    }
  }
  const send = (request, client = lane.client) => exchange(client, request, ["call", "reply"]);
  const ask = (action, request) => exchange(lane.other.aside, request, ["asked", "answered"], { action });
  return {
    send,
    ask,
    async sendAndRepeat(request) {
      const reply = await send(request);
      return reply.outcome === "unknown" || repeatsAnyway ? send(request, lane.other) : reply;
    },
    sendUntilAnswered: (request) => untilAnswered((tries) => send(request, tries % 2 ? lane.other : lane.client)),
    insist: (action, request) => untilAnswered(() => ask(action, request)),
  };
}

/**
 * Every client sends bursts of every kind of operation, all on the same few keys and groups. `nextEra` moves on to
 * fresh ones, which keeps the values small and each counter's range narrow.
 */
export function startWorkload(clients, run) {
  let era = 0;
  let isStopping = false;
  let isResting = false;
  const alarms = new EventEmitter();
  const lanes = clients.flatMap((client, index) =>
    run.backend.kinds
      .filter((kind) => kind in OPERATIONS)
      .map((kind) => {
        const [name, otherIndex] = [`${kind}-${client.name}`, (index + 1) % clients.length];
        const [other, otherWorker] = [clients[otherIndex], `worker-${otherIndex}`];
        return { name, kind, client, other, otherWorker, random: randomFor(run.seed, name), turn: 0 };
      }),
  );

  const longestPauseMs = Math.ceil((2000 * lanes.length) / BURSTS_PER_SECOND);

  async function pause(name, ms) {
    const timer = setInterval(() => isResting || alarms.emit(name), ms);
    await once(alarms, name);
    clearInterval(timer);
  }

  async function produce(lane) {
    const { name, kind, random } = lane;
    const { sizes = [1, 2, 3], perform } = OPERATIONS[kind];
    for (; !isStopping; lane.turn++) {
      const way = { burst: `${name}-${lane.turn}`, timeoutMs: random.pick(TIMEOUTS_MS) };
      const tasks = Array.from({ length: random.pick(sizes) }, (_, at) => drawTask(lane, `${way.burst}.${at}`, era));
      await Promise.all(tasks.map((task) => perform(task, meansFor(task, lane, way, run))));
      if (!isStopping) await pause(name, random.between(100, longestPauseMs));
    }
  }

  alarms.setMaxListeners(0);
  const produced = Promise.all(lanes.map(produce));
  const random = randomFor(run.seed, "surges");
  const wake = (chosen) => chosen.forEach(({ name }) => void alarms.emit(name));
  return {
    nextEra: () => era++,
    /** Ends some pauses now, so that a light load still has work in flight when a fault strikes. */
    surge() {
      isResting = false;
      wake(random.shuffle(lanes).slice(0, SURGING_LANES));
    },
    /** Until the next surge, only `hurry` ends a pause. So a slow deployment can work its backlog off. */
    rest() {
      isResting = true;
    },
    hurry: (kinds) => wake(lanes.filter(({ kind }) => kinds.includes(kind))),
    stop() {
      isStopping = true;
      wake(lanes);
      return produced;
    },
  };
}
