import { idleLatency, median, rates } from "./measure.mjs";
import { Rig } from "./rig.mjs";
import { SYSTEMS } from "./systems.mjs";
import { figure, printTable, ratio, withSpread } from "./table.mjs";

const HAS_LATENCY = /^BullMQ(,|$)|(file|redis|postgres) (job|crossing)$/;
const POSTGRES_PEERS = ["BullMQ on Postgres", "Graphile Worker", "pg-boss"];

/** What is measured, its system, what it is compared with, and which figure. */
const COMPARISONS = [
  ["Jobs/s, file", "file job", "BullMQ"],
  ["Jobs/s, Redis", "redis job", "BullMQ"],
  ...["BullMQ", ...POSTGRES_PEERS].map((peer) => ["Jobs/s, Postgres", "postgres job", peer]),
  ...POSTGRES_PEERS.map((peer) => ["Batched jobs/s, Postgres", "postgres job batched", `${peer} batched`]),
  ["FIFO jobs/s, file", "file fifo", "file job"],
  ["FIFO jobs/s, Redis", "redis fifo", "redis job"],
  ["FIFO jobs/s, Postgres", "postgres fifo", "postgres job"],
  ["Jobs/s, RabbitMQ", "rabbitmq job", "bare amqplib"],
  ["Idle ms to handler, file", "file job", "BullMQ", "toHandler"],
  ["Idle ms to handler, Redis", "redis job", "BullMQ", "toHandler"],
  ["Idle ms to handler, Postgres", "postgres job", "BullMQ", "toHandler"],
  ["Idle ms to receipt, file", "file job", "BullMQ", "toAck"],
  ["Idle ms to receipt, Redis", "redis job", "BullMQ", "toAck"],
  ["Idle ms to receipt, Postgres", "postgres job", "BullMQ", "toAck"],
  ["Plain calls/s", "calls", "bare ws relay"],
  ["Calls across engines/s, Redis", "redis crossing", "redis job"],
  ["Calls across engines/s, Postgres", "postgres crossing", "postgres job"],
  ["Idle ms to a result across engines, Redis", "redis crossing", "redis job", "toAck"],
  ["Idle ms to a result across engines, Postgres", "postgres crossing", "postgres job", "toAck"],
  ["state::set/s, file", "file set", "bare ws echo"],
  ["state::set/s, Redis", "redis set", "bare ws echo"],
  ["state::set/s, Postgres", "postgres set", "bare ws echo"],
  ["Writes with a trigger/s, file", "file trigger", "file job"],
  ["Writes with a trigger/s, Redis", "redis trigger", "redis job"],
  ["Writes with a trigger/s, Postgres", "postgres trigger", "postgres job"],
];

/** Each round starts every system afresh, so that a slow spell of the machine does not fall on one alone. */
export async function compare({ only, runs, seconds }) {
  const chosen = Object.entries(SYSTEMS).filter(([name]) => only.test(name));
  const results = new Map(chosen.map(([name]) => [name, { rate: [], toHandler: [], toAck: [] }]));
  for (let round = 1; round <= runs; round++) {
    for (const [name, start] of chosen) {
      const result = results.get(name);
      await Rig.run(async (rig) => {
        const pair = await start(rig);
        result.rate.push(...(await rates(pair, { runs: 1, seconds })));
        if (!HAS_LATENCY.test(name)) return;
        for (const [figureName, value] of Object.entries(await idleLatency(pair))) result[figureName].push(value);
      });
      console.error(`Round ${round}: ${name}: ${figure(result.rate.at(-1))}/s`);
    }
  }

  /** Of a system's variants, the one with the best such figure. */
  const best = (system, figureName) =>
    [...results]
      .filter(([name]) => name.split(",")[0] === system)
      .map(([name, result]) => ({ name, samples: result[figureName] }))
      .sort((a, b) => (median(a.samples) - median(b.samples)) * (figureName === "rate" ? -1 : 1))[0];
  const rows = COMPARISONS.flatMap(([label, system, rival, figureName = "rate"]) => {
    const [own, other] = [best(system, figureName), best(rival, figureName)];
    if (!own) return [];
    return [
      [
        label,
        withSpread(own.samples),
        ...(other ? [other.name, withSpread(other.samples), ratio(own.samples, other.samples)] : ["", "", ""]),
      ],
    ];
  });
  // Work whose rivals were not run would otherwise have one row for each of them.
  const distinct = new Map(rows.map((row) => [row.join(), row]));
  printTable(["Work", "iii-ts", "Against", "Its figure", "Ratio"], [...distinct.values()]);
}
