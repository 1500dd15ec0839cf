import { readFileSync } from "node:fs";
import { rates } from "./measure.mjs";
import { Rig } from "./rig.mjs";
import { printTable, ratio, withSpread } from "./table.mjs";

const SIZES = [100_000, 1_000_000];

/** What the store is filled with, and the work that is measured on top of it. */
const BACKLOGS = {
  keys: { label: "Keys; random writes", work: "set" },
  waiting: { label: "Waiting jobs", work: "job" },
  delayed: { label: "Delayed jobs", work: "job" },
  groups: { label: "FIFO groups", work: "fifo", newGroups: true },
  absent: { label: "Jobs for an absent function", work: "job" },
  blocked: { label: "Jobs behind one blocked group", work: "fifo" },
};

export function peakMegabytes({ run }) {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${run.child.pid}/status`, "utf8"))[1]) / 1024;
}

/** Floods a control and the system in turn, so that a slow spell of the machine falls on both. */
export async function against(control, pair, { runs, seconds }) {
  const [own, base] = [[], []];
  for (let run = 0; run < runs; run++) {
    base.push(...(await rates(control, { runs: 1, seconds })));
    own.push(...(await rates(pair, { runs: 1, seconds })));
  }
  return `${withSpread(own)} (${ratio(own, base)})`;
}

async function deploy(rig, backend, options) {
  const engine = await rig.engine(backend);
  return { engine, pair: await rig.pair("iii", { url: engine.url, ...options }) };
}

function measureBacklog(backend, backlog, timing) {
  const { label, ...options } = BACKLOGS[backlog];
  return Rig.run(async (rig) => {
    const control = await deploy(rig, backend, options);
    const { engine, pair } = await deploy(rig, backend, options);
    const cells = [];
    for (const [index, size] of SIZES.entries()) {
      await pair.sender("fill", backlog, SIZES[index - 1] ?? 0, size);
      await rig.quiet();
      const sender = await rig.process("iii", "sender", { url: engine.url, ...options, keys: size });
      cells.push(await against(control.pair, { ...pair, sender }, timing));
    }
    const megabytes = peakMegabytes(engine);
    await engine.kill();
    const startedAt = performance.now();
    await engine.start();
    return [backend, label, ...cells, megabytes.toFixed(0), (performance.now() - startedAt).toFixed(0)];
  });
}

function measureTriggers(backend, timing) {
  return Rig.run(async (rig) => {
    const control = await deploy(rig, backend, { work: "set" });
    const { pair } = await deploy(rig, backend, { work: "set" });
    await pair.sender("addTriggersOnOtherKeys", 1000);
    return [backend, await against(control.pair, pair, timing)];
  });
}

/** Writes on one engine, while watchers come and go on another that holds 2,000 triggers. */
function measureWatchers({ runs, seconds }) {
  return Rig.run(async (rig) => {
    const config = await rig.config("redis");
    const onNewEngine = async () => rig.pair("iii", { url: (await rig.engineWith(config)).url, work: "set" });
    const [writer, watched] = [await onNewEngine(), await onNewEngine()];
    await watched.sender("addTriggersOnOtherKeys", 2000);
    const rateWith = { 0: [], 20: [] };
    for (let run = 0; run < runs; run++) {
      for (const [perSecond, samples] of Object.entries(rateWith)) {
        await watched.sender("churnWatchers", Number(perSecond));
        samples.push(...(await rates(writer, { runs: 1, seconds })));
      }
    }
    return ["redis", `${withSpread(rateWith[20])} (${ratio(rateWith[20], rateWith[0])})`];
  });
}

export async function growth({ only, ...timing }) {
  const [backlogRows, triggerRows] = [[], []];
  for (const backend of ["file", "redis"]) {
    for (const backlog of Object.keys(BACKLOGS).filter((name) => only.test(`${backend} ${name}`))) {
      backlogRows.push(await measureBacklog(backend, backlog, timing));
      console.error(backlogRows.at(-1).join(" | "));
    }
    if (only.test(`${backend} triggers`)) triggerRows.push(await measureTriggers(backend, timing));
  }
  printTable(["Adapter", "Store holds", "At 100,000", "At 1,000,000", "Peak MB", "Ready in ms"], backlogRows);
  printTable(["Adapter", "state::set/s with 1,000 triggers on other keys"], triggerRows);
  if (only.test("redis watchers"))
    printTable(["Adapter", "state::set/s with 20 watchers a second"], [await measureWatchers(timing)]);
}
