import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { systemClock } from "@iii-ts/protocol";
import "@iii-ts/workflow-worker";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { engineWith, enqueue } from "../../../../test-support/embedded-engine.ts";
import { startNode } from "../../../../test-support/node-process.mjs";
import { connect } from "../../test-support/clients.ts";
import { defineWorkflow } from "../index.ts";

const fromHere = (path) => fileURLToPath(new URL(path, import.meta.url));
const { build } = createRequire(createRequire(import.meta.url).resolve("tsup"))("esbuild");
let folder;

// The worker runs from a bundle that is made as the manual says, in a folder with nothing else.
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "iii-bundle-"));
  const manual = await readFile(fromHere("../../../../docs/sdk.md"), "utf8");
  const banner = { js: /--banner:js="(.*)"/.exec(manual)?.[1] ?? "" };
  const options = {
    entryPoints: [fromHere("../../test-support/programs/blocking.mjs")],
    alias: { "iii-sdk": fromHere("../../dist/index.js") },
    ...{ bundle: true, platform: "node", minify: true, keepNames: true },
  };
  await build({ ...options, format: "esm", banner, outfile: join(folder, "worker.mjs") });
  await build({ ...options, format: "cjs", outfile: join(folder, "worker.cjs") });
});
afterAll(() => rm(folder, { recursive: true }));

/** An engine that counts silence only when told to, with a worker process that is blocked in a job. */
async function blockedWorker(file, queue = {}, jobs = 1) {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const engine = await engineWith({
    "iii-worker-manager": { port: 0, token: "hush" },
    "iii-queue": { adapter: "memory", queue_configs: { q: queue } },
  });
  engine.registerFunction("echo", (payload) => payload);
  const [url] = engine.addresses;
  const run = startNode([join(folder, file)], { env: { III_URL: url, III_TOKEN: "hush" } });
  onTestFinished(() => void run.end());
  const submit = async (id) => {
    const { messageReceiptId } = await enqueue(engine, "q", id, {}, { keep_result: true });
    return (read = "await_job") => engine.call(`iii::queue::${read}`, { queue: "q", message_id: messageReceiptId });
  };
  const [job] = await Promise.all(Array.from({ length: jobs }, () => submit("block")));
  await until(() => engine.functions.find("block"));
  const [peer] = engine.functions.find("block").replicas;
  await until(() => peer.isBlocked);
  return { engine, url, run, peer, job, submit };
}

/** Unlike `expect.poll`, it leaves the fake timers alone. */
async function until(condition) {
  while (!(await condition())) await new Promise((resolve) => setTimeout(resolve, 10));
}

/** Resolves once the worker's lifeline has pinged. */
function nextPing() {
  const pong = vi.spyOn(createRequire(import.meta.url)("ws").prototype, "pong");
  return until(() => pong.mock.calls.length > 0).finally(() => pong.mockRestore());
}

test("a blocked worker keeps its job and its calls, and takes other jobs only afterwards", async () => {
  const { run, peer, job, submit } = await blockedWorker("worker.mjs");
  const waiting = await submit("work");
  for (let seconds = 0; seconds < 48; seconds += 16) {
    await nextPing();
    vi.advanceTimersByTime(16_000);
  }
  expect([peer.status, (await waiting("get_job")).status]).toEqual(["live", "waiting"]);
  run.child.stdin.write("x");
  expect(await job()).toMatchObject({ result: "answered", failed_attempts: 0 });
  expect([(await waiting()).result, run.output]).toEqual(["blocker", { stdout: "", stderr: "" }]);
});

test("a blocked worker tells the engine when the next handler has its turn", async () => {
  const { run, peer, job } = await blockedWorker("worker.mjs", {}, 2);
  await until(() => peer.latestTurn);
  const first = peer.latestTurn;
  await nextPing();
  expect(peer.latestTurn).toBe(first);
  run.child.stdin.write("x");
  await until(() => peer.latestTurn !== first);
  run.child.stdin.write("x");
  expect(await job()).toMatchObject({ status: "done", failed_attempts: 0 });
});

test("a worker that blocks for ever meets timeout_ms, is passed over, and is dropped within 30 s once frozen", async () => {
  const { engine, url, run, peer, job, submit } = await blockedWorker("worker.cjs", {
    timeout_ms: 2500,
    max_retries: 1,
  });
  expect(await job()).toMatchObject({ status: "dead", error: { code: "JOB_TIMEOUT" } });
  const { iii, call } = connect(url, { token: "hush" });
  iii.registerFunction("work", () => "other");
  const results = await Promise.all([1, 2, 3].map(() => call("work")));
  expect([...results, (await (await submit("work"))()).result]).toEqual(Array(4).fill("other"));
  await iii.shutdown();

  run.child.kill("SIGSTOP");
  vi.advanceTimersByTime(30_000);
  expect([peer.status, engine.functions.find("block")]).toEqual(["lost", undefined]);
});

test.each([
  [{ timeout_ms: "1s" }, 15],
  [{ timeout_ms: "1h" }, 60],
])("a worker that is stuck in a step with %j loses the run after %i minutes", async (options, minutes) => {
  let skippedMs = 0;
  const clock = { ...systemClock, now: () => Date.now() + skippedMs };
  const workers = { "iii-worker-manager": { port: 0 }, "iii-state": { adapter: "memory" }, "iii-workflow": {} };
  const engine = await engineWith(workers, { clock });
  const [url] = engine.addresses;
  const run = startNode([fromHere("../../test-support/programs/blocking-step.mjs")], { env: { III_URL: url } });
  onTestFinished(() => void run.end());
  const flow = defineWorkflow("flow");
  const { iii } = connect(url);
  const handle = await iii.start(flow, options);
  await run.prints("blocking");
  await nextPing();
  const [peer] = engine.functions.find("flow").replicas;
  iii.handle(flow, (_, run) => run.step("work", () => "other"));

  skippedMs = (minutes - 1) * 60_000;
  await nextPing();
  expect([peer.load, (await handle.get()).status]).toEqual([1, "running"]);
  skippedMs = minutes * 60_000;
  expect(await handle.result()).toBe("other");

  run.child.stdin.write("x");
  await until(() => !peer.isBlocked);
  expect([await handle.result(), peer.status, run.output.stderr]).toEqual(["other", "live", ""]);
});
