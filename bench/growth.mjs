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

function peakMegabytes({ run }) {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${run.child.pid}/status`, "utf8"))[1]) / 1024;
}

function measureBacklog(backend, backlog, timing) {
  const { label, ...options } = BACKLOGS[backlog];
  return Rig.run(async (rig) => {
    const engine = await rig.engine(backend);
    const { url } = engine;
    const pair = await rig.pair("iii", { url, ...options });
    const empty = await rates(pair, timing);
    const cells = [];
    for (const [index, size] of SIZES.entries()) {
      await pair.sender("fill", backlog, SIZES[index - 1] ?? 0, size);
      const sender = await rig.process("iii", "sender", { url, ...options, keys: size });
      const filled = await rates({ ...pair, sender }, timing);
      cells.push(`${withSpread(filled)} (${ratio(filled, empty)})`);
    }
    const megabytes = peakMegabytes(engine);
    await engine.kill();
    const startedAt = performance.now();
    await engine.start();
    return [
      backend,
      label,
      withSpread(empty),
      ...cells,
      megabytes.toFixed(0),
      (performance.now() - startedAt).toFixed(0),
    ];
  });
}

function measureTriggers(backend, timing) {
  return Rig.run(async (rig) => {
    const pair = await rig.pair("iii", { url: (await rig.engine(backend)).url, work: "set" });
    const without = await rates(pair, timing);
    await pair.sender("addTriggersOnOtherKeys", 1000);
    const among = await rates(pair, timing);
    return [backend, withSpread(without), `${withSpread(among)} (${ratio(among, without)})`];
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
  printTable(
    ["Adapter", "Store holds", "Per second, small", "At 100,000", "At 1,000,000", "Peak MB", "Ready in ms"],
    backlogRows,
  );
  printTable(["Adapter", "state::set/s", "With 1,000 triggers on other keys"], triggerRows);
}
