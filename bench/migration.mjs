import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { BIN } from "../test-support/engine-process.mjs";
import { startNode } from "../test-support/node-process.mjs";
import { Rig } from "./rig.mjs";
import { printTable } from "./table.mjs";

const SIZE = 100_000;
const USAGE_AT_EXIT =
  'data:text/javascript,process.on("exit",()=>console.log(JSON.stringify(process.resourceUsage())))';

async function timeCommand(label, cwd, ...args) {
  const startedAt = performance.now();
  const { code, stdout, stderr } = await startNode(["--import", USAGE_AT_EXIT, BIN, ...args], { cwd }).ended;
  if (code !== 0) throw new Error(`${label} failed:\n${stdout}${stderr}`);
  const seconds = (performance.now() - startedAt) / 1000;
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stdout.trim().split("\n").at(-1));
  return [label, seconds.toFixed(1), ((userCPUTime + systemCPUTime) / 1e6).toFixed(1), (maxRSS / 1024).toFixed(0)];
}

/** Backs up keys and FIFO jobs, moves them from file to Redis and back, and checks that the jobs then run in order. */
export function migration() {
  return Rig.run(async (rig) => {
    const source = await rig.engine("file");
    const { folder } = source;
    const sender = await rig.process("iii", "sender", { url: source.url });
    for (const backlog of ["keys", "fifo"]) await sender("fill", backlog, 0, SIZE);
    const rows = [await timeCommand("iii backup, engine running", folder, "backup", "copy", "--url", source.url)];
    await source.terminate();

    const write = (name, config) => writeFile(join(folder, name), JSON.stringify(config));
    const onRedis = await rig.config("redis");
    const adapter = { name: "file", config: { file_path: "back" } };
    await write("redis.yaml", onRedis);
    await write("back.yaml", {
      workers: onRedis.workers.map((worker) => ({ ...worker, config: { ...worker.config, adapter } })),
    });
    const migrate = (label, from, to) => timeCommand(label, folder, "migrate", "--from", from, "--to", to);
    rows.push(await migrate("iii migrate, file to Redis", "config.yaml", "redis.yaml"));
    rows.push(await migrate("iii migrate, Redis to file", "redis.yaml", "back.yaml"));
    printTable(["Command", "Seconds", "Its own CPU seconds", "Peak MB"], rows);

    const worker = await rig.process("iii", "worker", { url: (await rig.engineWith(onRedis)).url, checksOrder: true });
    await worker("take", SIZE);
    const disordered = await worker("disordered");
    if (disordered > 0) throw new Error(`${disordered} jobs ran out of order.`);
    console.log(`\nOn Redis, ${SIZE.toLocaleString("en-US")} migrated jobs ran, each group in order.`);
  });
}
