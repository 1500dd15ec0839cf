import { against, peakMegabytes } from "./growth.mjs";
import { Rig } from "./rig.mjs";
import { printTable } from "./table.mjs";
import { deployWorkflows } from "./workflows.mjs";

async function secondsOf(work) {
  const startedAt = performance.now();
  await work();
  return (performance.now() - startedAt) / 1000;
}

function measure(backend, size, timing) {
  return Rig.run(async (rig) => {
    const [control, system] = [await deployWorkflows(rig, backend), await deployWorkflows(rig, backend)];
    const { engine, sender } = system;
    const fill = await secondsOf(() => sender("putToSleep", size));
    const fillPeak = peakMegabytes(engine);
    await rig.quiet();
    await engine.kill();
    const start = await secondsOf(engine.start);
    const rate = await against(control, system, timing);
    for (const n of [0, size - 1]) {
      if ((await sender("waitsOf", n))[0]?.kind !== "sleep") throw new Error(`Run ${n} is not asleep.`);
    }
    return [backend, rate, ...[fill, fillPeak, start * 1000, peakMegabytes(engine)].map((each) => each.toFixed(0))];
  });
}

/** Fills a store with sleeping runs, kills its engine, and compares new runs there with those on an empty store. */
export async function sleeping({ only, size, ...timing }) {
  const rows = [];
  for (const backend of ["file", "redis", "postgres"].filter((name) => only.test(name))) {
    rows.push(await measure(backend, size, timing));
    console.error(rows.at(-1).join(" | "));
  }
  const head = [`With ${size.toLocaleString("en-US")} asleep`, "New runs/s", "Fill in s", "Peak MB of the fill"];
  printTable([...head, "Ready in ms", "Peak MB since"], rows);
}
