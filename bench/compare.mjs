import { calmest, describeStolen } from "./calm.mjs";
import { idleLatency, loadedLatency, median, rateAndCpu } from "./measure.mjs";
import { Rig } from "./rig.mjs";
import { SYSTEMS } from "./systems.mjs";
import { figure, printTable, ratio, withSpread } from "./table.mjs";

const HAS_IDLE_LATENCY = /^(BullMQ|(file|redis|postgres) (job|crossing))$/;
const HAS_LOADED_LATENCY = /^(BullMQ(,.*)?|(file|redis|postgres|slow disk file) job)$/;
/** These are slow to start or to warm up, so they have one round unless `--only` chooses them. */
const RUNS_ONCE = /^(BullMQ on Postgres|Graphile|pg-boss|bare amqplib|rabbitmq)/;
const POSTGRES_PEERS = ["BullMQ on Postgres", "Graphile Worker", "pg-boss"];
const BACKENDS = { file: "file", redis: "Redis", postgres: "Postgres" };
const ROLES = ["sender", "engine", "worker", "server"];

/** A row for each backend, which takes the place of `*`. The goals are in the order of `BACKENDS`. */
const onEach = (label, system, rival, goals = [], figureName = "rate") =>
  Object.entries(BACKENDS).map(([backend, title], index) => [
    `${label}, ${title}`,
    system.replace("*", backend),
    rival.replace("*", backend),
    goals[index],
    figureName,
  ]);

/** What is measured, its system, what it is compared with, the goal for the ratio, and which figure. */
const COMPARISONS = [
  ...onEach("Jobs/s", "* job", "BullMQ", [3.5, 2.5, 1]),
  ...POSTGRES_PEERS.map((peer) => ["Jobs/s, Postgres", "postgres job", peer, 1]),
  ...onEach("Batched jobs/s", "* job batched", "BullMQ batched"),
  ...POSTGRES_PEERS.map((peer) => ["Batched jobs/s, Postgres", "postgres job batched", `${peer} batched`]),
  ...onEach("Jobs/s with iii-sdk", "* job by iii-sdk", "BullMQ"),
  ...onEach("Jobs/s with 2 ms syncs", "slow disk * job", "slow disk BullMQ"),
  ...onEach("FIFO jobs/s", "* fifo", "* job", [0.6, 0.6]),
  ["Jobs/s, RabbitMQ", "rabbitmq job", "bare amqplib", 0.5],
  ...onEach("Idle ms to handler", "* job", "BullMQ", [0.7, 1, 3], "toHandler"),
  ...onEach("Idle ms to receipt", "* job", "BullMQ", [], "toAck"),
  ...onEach("p99 ms to handler at half load", "* job", "BullMQ", [], "p99"),
  ["Ms of a plain call beside jobs with 2 ms syncs, file", "slow disk file job", "file job", undefined, "beside"],
  ["Plain calls/s", "calls", "bare ws relay", 0.7],
  ...onEach("Calls across engines/s", "* crossing", "* job", [undefined, 0.25, 0.25]),
  ...onEach("Idle ms to a result across engines", "* crossing", "* job", [], "toAck"),
  ...onEach("state::set/s", "* set", "bare ws echo", [0.35, 0.25]),
  ...onEach("Writes with a trigger/s", "* trigger", "* job", [0.5, 0.5]),
];

function measure(name, start, seconds) {
  return Rig.run(async (rig) => {
    const pair = await start(rig);
    const flooded = await rateAndCpu(rig, pair, seconds);
    const idle = HAS_IDLE_LATENCY.test(name) && (await idleLatency(pair));
    const loaded = HAS_LOADED_LATENCY.test(name) && (await loadedLatency(pair, flooded.rate / 2));
    return { ...flooded, ...idle, ...loaded };
  });
}

/** Each round starts every system afresh, so that a slow spell of the machine does not fall on one alone. */
async function measureAll({ only, runs, seconds, tries }) {
  const chosen = Object.entries(SYSTEMS).filter(([name]) => only.test(name));
  if (chosen.length === 0) throw new Error(`--only matches none of these:\n${Object.keys(SYSTEMS).join("\n")}`);
  const results = new Map(chosen.map(([name]) => [name, {}]));
  for (let round = 1; round <= runs; round++) {
    for (const [name, start] of chosen) {
      if (round > 1 && RUNS_ONCE.test(name) && only.test("")) continue;
      const figures = await calmest(tries, () => measure(name, start, seconds));
      const samples = results.get(name);
      for (const [figureName, value] of Object.entries(figures))
        samples[figureName] = [...(samples[figureName] ?? []), value];
      console.error(`Round ${round}: ${name}: ${figure(figures.rate)}/s, ${describeStolen(figures)}`);
    }
  }
  return results;
}

function printComparisons(results) {
  const rows = COMPARISONS.flatMap(([label, system, rival, goal, figureName = "rate"]) => {
    const betterFirst = (a, b) => (figureName === "rate" ? b - a : a - b);
    const bestVariantOf = (wanted) =>
      [...results]
        .map(([name, result]) => ({ name, samples: result[figureName] }))
        .filter(({ name, samples }) => samples && name.split(",")[0] === wanted)
        .sort((a, b) => betterFirst(median(a.samples), median(b.samples)))[0];
    const [own, other] = [bestVariantOf(system), bestVariantOf(rival)];
    if (!own) return [];
    if (!other) return [[label, withSpread(own.samples), "", "", "", ""]];
    const isMissed = betterFirst(median(own.samples) / median(other.samples), goal) > 0;
    const verdict = goal ? `${goal}×${figureName === "rate" ? "" : " or less"}${isMissed ? ": missed" : ""}` : "";
    const against = [other.name, withSpread(other.samples), ratio(own.samples, other.samples)];
    return [[label, withSpread(own.samples), ...against, verdict]];
  });
  // Work whose rivals were not run would otherwise have one row for each of them.
  const distinct = new Map(rows.map((row) => [row.join(), row]));
  printTable(["Work", "iii-ts", "Against", "Its figure", "Ratio", "Goal"], [...distinct.values()]);
}

function printCpu(results) {
  const rows = [...results].map(([name, result]) => {
    const micros = ROLES.map((role) => median(result[role] ?? [0]));
    const total = micros.reduce((sum, each) => sum + each);
    return [name, withSpread(result.rate), ...[...micros, total].map((each) => (each < 0.5 ? "" : each.toFixed(0)))];
  });
  printTable(["System", "Per second", "Sender µs", "Engine µs", "Worker µs", "Server µs", "CPU µs in all"], rows);
}

export async function compare(options) {
  const results = await measureAll(options);
  printComparisons(results);
  printCpu(results);
}
