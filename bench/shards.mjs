import { median, rateOf } from "./measure.mjs";
import { Rig } from "./rig.mjs";
import { figure, printTable } from "./table.mjs";

const SCOPES = 1000;
const WARM_UP = 20_000;
/** The work, the shards, and the writes in flight. A write costs less in a larger batch, and shards divide the batch. */
const CASES = [
  ["set", 1, 256],
  ["set", 3, 256],
  ["set", 3, 768],
  ["set", 12, 768],
  ["trigger", 1, 256],
  ["trigger", 3, 768],
];

const numberIn = (text, name) => Number(new RegExp(`^${name}[: ]([\\d.]+)`, "m").exec(text)[1]);

/** The CPU seconds that the engine and each master have used so far. */
async function cpuOf(engine, masters) {
  const metrics = await (await fetch(`http://127.0.0.1:${engine.port}/metrics`)).text();
  const infos = await Promise.all(masters.map(({ cli }) => cli("info", "cpu")));
  const ofMasters = infos.map((info) => numberIn(info, "used_cpu_user") + numberIn(info, "used_cpu_sys"));
  return [numberIn(metrics, "process_cpu_seconds_total"), ...ofMasters];
}

async function measure(rig, [work, shards, inFlight], { runs, seconds }) {
  const { masters, settings } = await rig.cluster();
  const adapter = { name: "redis", config: settings };
  const engine = await rig.engineWith({ workers: [{ name: "iii-state", config: { adapter, shards } }] });
  const pair = await rig.pair("iii", { url: engine.url, work, inFlight, scopes: SCOPES, keys: 10 });
  const count = Math.round((await rateOf(pair, WARM_UP)) * seconds);
  const samples = [];
  for (let run = 0; run < runs; run++) {
    const before = await cpuOf(engine, masters);
    const rate = await rateOf(pair, count);
    const after = await cpuOf(engine, masters);
    samples.push([rate, ...after.map((used, at) => ((used - before[at]) * 1e6) / count)]);
  }
  const [rate, ...micros] = samples[0].map((_, column) => median(samples.map((sample) => sample[column])));
  const infos = await Promise.all(masters.map(({ cli }) => cli("info", "clients")));
  // Each count includes the connection that asks.
  const connections = infos.reduce((sum, info) => sum + numberIn(info, "connected_clients") - 1, 0);
  return [figure(rate), ...micros.map((each) => each.toFixed(1)), String(connections)];
}

/** What a write costs one engine and each of three masters. A master's figure is per write of the whole store. */
export async function shards(options) {
  const rows = [];
  for (const each of CASES.filter((each) => options.only.test(each.join(" "))))
    rows.push([...each.map(String), ...(await Rig.run((rig) => measure(rig, each, options)))]);
  const masters = [1, 2, 3].map((number) => `Master ${number} µs`);
  printTable(["Work", "Shards", "In flight", "Writes a second", "Engine µs", ...masters, "Connections"], rows);
}
