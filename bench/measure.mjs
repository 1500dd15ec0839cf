const WARM_UP = 20_000;
const IDLE_WARM_UP = 3000;
const IDLE_SAMPLES = 300;
const IDLE_GAP_MS = 5;
const LOADED_MS = 1000;

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
const p99 = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length * 0.99)];

/** Items per second, from the first send until the last is both acknowledged and handled. */
export async function rateOf({ sender, worker }, count) {
  const [handled, sent] = await Promise.all([worker?.("take", count), sender("flood", count)]);
  return (count * 1000) / (Math.max(sent.endedAt, handled?.endedAt ?? 0) - sent.startedAt);
}

/** Gives the rate of its second half. */
export async function warmUp(pair) {
  const half = (pair.warmUp ?? WARM_UP) / 2;
  await rateOf(pair, half);
  return rateOf(pair, half);
}

/** The rates of `runs` floods, each sized from the warm-up to take about `seconds`. */
export async function rates(pair, { runs, seconds }) {
  const count = Math.round((await warmUp(pair)) * seconds);
  const measured = [];
  for (let run = 0; run < runs; run++) measured.push(await rateOf(pair, count));
  return measured;
}

/** As `rates` for one flood, with the CPU microseconds per item of each role. */
export async function rateAndCpu(rig, pair, seconds) {
  const count = Math.round((await warmUp(pair)) * seconds);
  const before = rig.cpu();
  const rate = await rateOf(pair, count);
  const cpu = Object.entries(rig.cpu()).map(([role, used]) => [role, (used - before[role]) / count]);
  return { rate, ...Object.fromEntries(cpu) };
}

/** At a steady rate: the 99th percentile of the milliseconds to a handler, and the median of a bystander's calls. */
export async function loadedLatency({ sender, worker, bystander }, perSecond) {
  const count = Math.round((perSecond * LOADED_MS) / 1000);
  await bystander?.("trickle", IDLE_WARM_UP / 3, 0);
  const [{ ages }, calls] = await Promise.all([
    worker("take", count, true),
    bystander?.("trickle", LOADED_MS / IDLE_GAP_MS / 2, IDLE_GAP_MS),
    sender("pace", count, perSecond),
  ]);
  return { p99: p99(ages), ...(calls && { beside: median(calls) }) };
}

/** Median milliseconds from a send on an idle system to its handler, and to its acknowledgement. */
export async function idleLatency({ sender, worker }) {
  // A flood leaves the code that runs once per batch too cold to be compiled, which a long-running engine's is not.
  await Promise.all([worker("take", IDLE_WARM_UP), sender("trickle", IDLE_WARM_UP, 0)]);
  const [{ ages }, waits] = await Promise.all([
    worker("take", IDLE_SAMPLES, true),
    sender("trickle", IDLE_SAMPLES, IDLE_GAP_MS),
  ]);
  return { toHandler: median(ages), toAck: median(waits) };
}
