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
import { inflict } from "./faults.mjs";
import { readStore } from "./final-store.mjs";
import { planRounds } from "./plan.mjs";
import { startWorkload } from "./workload.mjs";

/** These only bound a failure: a run goes on as soon as it can. */
const LONGEST_ROUND_MS = 300_000;
const LONGEST_RECOVERY_MS = 120_000;
const LONGEST_DRAIN_MS = 45_000;

async function recovers(setup, { file, signal }) {
  const start = statSync(file).size;
  for (const deadline = Date.now() + LONGEST_RECOVERY_MS; Date.now() < deadline; ) {
    await sleep(250, undefined, { signal });
    if (missingProgress(setup, await readHistory(file, start)).length === 0) return true;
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
async function drainedStore(clients, { file, signal }) {
  for (const deadline = Date.now() + LONGEST_DRAIN_MS; ; ) {
    const { size } = statSync(file);
    await sleep(1000, undefined, { signal });
    const store = await readStore(clients);
    const isQuiet = statSync(file).size === size;
    if (Date.now() > deadline || (isQuiet && check(await readHistory(file), store).length === 0)) return store;
  }
}

async function exercise({ backend, faults, minutes = Infinity, onRound }, run) {
  const { seed } = run;
  const { targets, clients } = await deploy(BACKENDS[backend], run);
  const [engines, workers] = [targets.engine, targets.worker].map((members) => members.map(({ name }) => name));
  const setup = { type: "setup", backend, seed, engines, workers, repeatsInPlace: BACKENDS[backend].repeatsInPlace };
  run.record(setup);
  const workload = startWorkload(clients, run);
  run.defer(() => void workload.stop());

  const deadline = Date.now() + minutes * 60_000;
  let isHealthy = await recovers(setup, run);
  for (const round of planRounds(seed, faults, targets)) {
    if (!isHealthy || Date.now() > deadline) break;
    onRound?.(round);
    await inflictRound(round, workload, run);
    isHealthy = await recovers(setup, run);
    workload.nextEra();
  }
  await workload.stop();
  return drainedStore(clients, run);
}

/** Runs the workload under `faults` faults, and judges it. Unless it passes, its folder is kept. */
export async function runChaos({ seed, keeps = false, signal, ...settings }) {
  const folder = await mkdtemp(join(tmpdir(), `iii-chaos-${settings.backend}-`));
  const files = filesIn(folder);
  const [ended, cleanups] = [new AbortController(), []];
  setMaxListeners(0, ended.signal);
  signal?.addEventListener("abort", () => ended.abort(signal.reason));
  const run = {
    seed,
    folder,
    file: files.history,
    record: appenderTo(files.history),
    signal: ended.signal,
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
