// Has the released engine write the fixtures. README.md gives the command.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { startEngine } from "../../test-support/engine-process.mjs";
import { startNode } from "../../test-support/node-process.mjs";
import { startRedis } from "../../test-support/redis.ts";
import { releasedBin, releasedFile } from "../../test-support/released.ts";
import { shorthand } from "../../test-support/shorthand.ts";
import { configFor } from "./contents.ts";
import * as steps from "./fill.ts";
import { startBackends, writeFixture } from "./fixtures.ts";
import { saveFiles } from "./stores/files.ts";
import { saveRabbitMq } from "./stores/rabbitmq.ts";
import { saveRedis } from "./stores/redis.ts";

if (!new Date().toISOString().startsWith("2025-01-01")) throw new Error("Run this under faketime, as README.md says.");
// faketime hangs in the allocator that Redis links, so the C library's comes first.
process.env.LD_PRELOAD += " libc.so.6";
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => /^(LD_PRELOAD|FAKETIME)/.test(name)));
const bin = await releasedBin();
const { registerWorker } = await import(await releasedFile("packages/sdk/dist/index.js"));

/** Runs the steps and then kills the engine, so that its data is as a crash leaves it. */
async function runAndKill(engine, ...fills) {
  const iii = registerWorker(engine.url, { shutdownTimeoutMs: 100, onError() {} });
  const notes = {};
  for (const fill of fills) Object.assign(notes, await fill(shorthand(iii)));
  await engine.kill();
  await iii.shutdown();
  return notes;
}

async function backUp({ folder }) {
  const { code, stderr } = await startNode([bin, "backup", "backup", "--stopped"], { cwd: folder, env }).ended;
  if (code !== 0) throw new Error(stderr);
  return saveFiles(join(folder, "backup"));
}

async function write(name) {
  const backends = await startBackends(name);
  const { redis, rabbitmq } = backends;
  const engine = await startEngine({ bin, env, config: configFor(backends) });
  const fills = [steps.fillState, steps.fillSchedules, steps.fillTopics, steps.fillQueues];
  if (!rabbitmq) fills.push(steps.fillControlledQueues);
  const notes = await runAndKill(engine, ...fills, (client) => steps.startEndlessJob(client, !rabbitmq));

  const doomed = await startRedis();
  const queue = { name: "redis", config: { redis_url: doomed.url } };
  const configure = (adapters) => writeFile(join(engine.folder, "config.yaml"), JSON.stringify(configFor(adapters)));
  await configure({ ...backends, queue });
  await engine.start();
  await doomed.stop();
  Object.assign(notes, await runAndKill(engine, steps.fillRelay));
  await configure(backends);

  await writeFixture(name, {
    notes,
    files: redis ? undefined : await saveFiles(join(engine.folder, "data")),
    redis: redis && (await saveRedis(redis)),
    rabbitmq: rabbitmq && (await saveRabbitMq(rabbitmq)),
  });
  if (!redis) await writeFixture("backup", { notes, backup: await backUp(engine) });
  await Promise.all([engine.stop(), backends.stop()]);
}

await Promise.all(process.argv.slice(2).map(write));
