import { setMaxListeners } from "node:events";
import { statSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { check, checkFailures } from "../checker/check.ts";
import { missingProgress } from "../checker/progress.ts";
import { describeViolations } from "../checker/report.ts";
import { appenderTo } from "../history/append.mjs";
import { readHistory } from "../history/read.ts";
import { filesIn, judge } from "../verdict.ts";
import { BACKENDS } from "./backends.mjs";
import { deploy } from "./deployment.mjs";
import { TIMINGS } from "./engine-config.mjs";
import { faultsOf, inflict } from "./faults.mjs";
import { readStore } from "./final-store.mjs";
import { planRounds } from "./plan.mjs";
import { startWorkload } from "./workload.mjs";

/** These only bound a failure: a run goes on as soon as it can. */
const LONGEST_ROUND_MS = 300_000;
const LONGEST_RECOVERY_MS = 120_000;
const LONGEST_DRAIN_MS = 300_000;
const LONGEST_STANDSTILL_MS = 45_000;

async function recovers(setup, workload, { file, signal }) {
  workload.rest();
  const [start, began] = [statSync(file).size, Date.now()];
  for (let waitedMs = 0, hurriesAtMs = 0; waitedMs < LONGEST_RECOVERY_MS; waitedMs = Date.now() - began) {
    const missing = missingProgress(setup, await readHistory(file, start));
    if (missing.size === 0) return true;
    if (waitedMs >= hurriesAtMs) {
      workload.hurry([...missing.values()]);
      // Ever more rarely, because a long wait is one for a lease or a backlog.
      hurriesAtMs = Math.min(1.3 * waitedMs + 500, waitedMs + 10_000);
    }
    await sleep(200 + waitedMs / 20, undefined, { signal });
  }
  return false;
}

async function inflictRound(round, workload, run) {
  const overdue = sleep(LONGEST_ROUND_MS, undefined, { signal: run.signal }).then(() => {
    throw new Error(`Round ${round[0].round} was not over after ${LONGEST_ROUND_MS} ms.`);
  });
  await Promise.race([Promise.all(round.map((step) => inflict(step, workload, run))), overdue]);
}

/** No count covers every job on RabbitMQ, so the work is over when the handlers are quiet and nothing is owed. */
async function drainedStore(clients, { file, signal, backend: { kinds } }) {
  let movedAt = Date.now();
  for (const latest = movedAt + LONGEST_DRAIN_MS; ; ) {
    const { size } = statSync(file);
    if (kinds.includes("redriven")) await clients[0].call("iii::queue::redrive", { queue: "redriven" });
    await sleep(1000, undefined, { signal });
    const store = await readStore(clients, kinds);
    const isQuiet = (await readHistory(file, size)).every(({ handler }) => handler === "tick");
    if (!isQuiet) movedAt = Date.now();
    const deadline = Math.min(movedAt + LONGEST_STANDSTILL_MS, latest);
    if (Date.now() > deadline || (isQuiet && check(await readHistory(file), store).length === 0)) return store;
  }
}

async function exercise({ backend, faults, minutes = Infinity, onRound }, run) {
  const { kinds, repeatsInPlace, mayDieTwice = false } = run.backend;
  const { targets, clients } = await deploy(run);
  const [engines, workers] = [targets.engine, targets.worker].map((members) => members.map(({ name }) => name));
  const setup = { type: "setup", backend, seed: run.seed, engines, workers, kinds, repeatsInPlace, mayDieTwice };
  run.record(setup);
  const workload = startWorkload(clients, run);
  run.defer(() => void workload.stop());

  const deadline = Date.now() + minutes * 60_000;
  let isHealthy = await recovers(setup, workload, run);
  for (const round of planRounds(run, faults, targets)) {
    if (!isHealthy || Date.now() > deadline) break;
    onRound?.(round);
    await inflictRound(round, workload, run);
    isHealthy = await recovers(setup, workload, run);
    workload.nextEra();
  }
  await Promise.race([workload.stop(), sleep(LONGEST_STANDSTILL_MS, undefined, { ref: false })]);
  return drainedStore(clients, run);
}

/**
 * Runs the workload under `faults` faults, and judges it. Unless it passes, its folder is kept.
 * `only` names the faults to choose from, and `without` the kinds of operation to leave out.
 */
export async function runChaos({ seed, only, without = [], timing = "short", keeps = false, signal, ...settings }) {
  const backend = BACKENDS[settings.backend];
  const faults = faultsOf(backend, only);
  const folder = await mkdtemp(join(tmpdir(), `iii-chaos-${settings.backend}-`));
  const files = filesIn(folder);
  const [ended, cleanups] = [new AbortController(), []];
  setMaxListeners(0, ended.signal);
  signal?.addEventListener("abort", () => ended.abort(signal.reason));
  const run = {
    seed,
    backend: { ...backend, kinds: backend.kinds.filter((kind) => !without.includes(kind)) },
    timing: TIMINGS[timing],
    faults,
    mayInflict: (name) => faults.some((fault) => fault.name === name),
    folder,
    file: files.history,
    record: appenderTo(files.history),
    signal: ended.signal,
    abort: () => ended.abort(),
    defer: (cleanup) => cleanups.unshift(cleanup),
  };
  try {
    await writeFile(files.store, JSON.stringify(await exercise(settings, run)));
  } catch (cause) {
    const history = await readHistory(files.history);
    const signs = describeViolations(history, [...checkFailures({ history })]);
    throw new Error(`The run with seed ${seed} broke off. Its history and logs are in ${folder}\n${signs}`, { cause });
  } finally {
    ended.abort();
    for (const cleanup of cleanups) await cleanup();
  }
  const verdict = await judge(folder);
  if (verdict.hasPassed && !keeps) await rm(folder, { recursive: true });
  return { ...verdict, folder };
}
