import { reservePort } from "../test-support/ports.ts";
import { median } from "./measure.mjs";
import { Rig } from "./rig.mjs";
import { printTable, ratio, withSpread } from "./table.mjs";

const WARM_UP = 20_000;

/** Each system starts, and gives for each of its processes a function that reads the CPU seconds used so far. */
const SYSTEMS = {
  async Hono(rig, port) {
    const server = await rig.process("http", "hono", { port });
    return [() => server("cpu")];
  },
  async "iii-ts"(rig, port) {
    const engine = await rig.engineWith({ workers: [{ name: "iii-state" }, { name: "iii-http", config: { port } }] });
    const worker = await rig.process("http", "worker", { url: engine.url });
    const scrape = async () => (await fetch(`http://127.0.0.1:${engine.port}/metrics`)).text();
    return [async () => Number(/^process_cpu_seconds_total (.+)/m.exec(await scrape())[1]), () => worker("cpu")];
  },
};

async function prepare(rig, start) {
  const port = await reservePort();
  const meters = await start(rig, port);
  const load = await rig.process("http", "load", { port });
  const readMeters = () => Promise.all(meters.map((read) => read()));
  await load("flood", WARM_UP);
  const warmRate = await load("flood", WARM_UP);
  return async (seconds) => {
    const count = Math.round(warmRate * seconds);
    const before = await readMeters();
    const rate = await load("flood", count);
    return { rate, micros: (await readMeters()).map((used, at) => ((used - before[at]) * 1e6) / count) };
  };
}

/** A small JSON route beside a bare Hono server. Their runs alternate, so that both meet the same machine. */
export async function http({ runs, seconds }) {
  const systems = await Rig.run(async (rig) => {
    const all = [];
    for (const [name, start] of Object.entries(SYSTEMS))
      all.push({ name, run: await prepare(rig, start), samples: [] });
    for (let round = 0; round < runs; round++) for (const { run, samples } of all) samples.push(await run(seconds));
    return all;
  });
  const ratesOf = ({ samples }) => samples.map(({ rate }) => rate);
  const microsOf = ({ samples }, at) => median(samples.map(({ micros }) => micros[at]))?.toFixed(1) ?? "";
  printTable(
    ["JSON route on", "Requests a second", "Against Hono", "Server µs", "Worker µs"],
    systems.map((system) => [
      system.name,
      withSpread(ratesOf(system)),
      ratio(ratesOf(system), ratesOf(systems[0])),
      microsOf(system, 0),
      microsOf(system, 1),
    ]),
  );
}
