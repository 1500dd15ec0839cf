import { setImmediate as nextTurn } from "node:timers/promises";
import { toValue } from "@iii-ts/core/protocol";
import { defineFunction, defineWorkflow, NoRetryError } from "@iii-ts/sdk";
import { startTestEngine } from "@iii-ts/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { flow } from "../test-support/workflows.ts";

const SEED = Number(process.env.SEED ?? 13);
const RUNS = Number(process.env.RUNS ?? 120);
const [job, child, counts] = [defineFunction("job"), defineWorkflow("child"), { name: "counts" }];

const small = fc.integer({ min: 0, max: 3 });
const { node: program } = fc.letrec((tie) => ({
  node: fc.oneof(
    { maxDepth: 3, depthSize: "large" },
    fc.record({
      kind: fc.constantFrom(
        "step",
        "step",
        "flaky",
        "error",
        "transaction",
        "sleep",
        "signal",
        "state",
        "call",
        "child",
      ),
      n: small,
    }),
    fc.record({
      kind: fc.constantFrom("sequence", "sequence", "all", "allSettled", "any", "race", "run.race", "catch"),
      parts: fc.array(tie("node"), { minLength: 2, maxLength: 4, size: "max" }),
    }),
  ),
}));
const scenario = fc.record({
  programs: fc.array(program, { minLength: 2, maxLength: 3 }),
  events: fc.array(fc.tuple(fc.constantFrom("signal", "signal", "set", "set", "time", "turn"), small), {
    minLength: 8,
  }),
  /** Each counts the calls to the engine up to the next crash, which comes before that call or just after. */
  crashes: fc.array(fc.tuple(fc.integer({ min: 1, max: 12 }), fc.boolean()), { minLength: 2, maxLength: 6 }),
  cancelAt: fc.nat(30),
});

/** `world` gives each execution of a step another result and another duration, so only the journal can repeat them. */
function interpret(node, run, seen, world) {
  const { kind, n, parts } = node;
  const note = (what) => seen.push(JSON.stringify([kind, what, run.now(), run.uuid()]));
  const noted = (promise) =>
    promise.then(
      (value) => note(value) && value,
      (error) => note(error.message) && Promise.reject(error),
    );
  const each = () => parts.map((part) => interpret(part, run, seen, world));
  const inTurn = async () => {
    for (const part of parts) await interpret(part, run, seen, world);
  };
  const name = `${kind} ${n % 2}`;
  const work = async () => {
    for (let turns = (world.next() * 7) % 5; turns > 0; turns--) await nextTurn();
    return world.next();
  };
  const count = (tx, by) => tx.update(counts, "transactions", [{ type: "increment", path: "n", by }]) ?? world.next();
  const ways = {
    step: () => run.step(name, work),
    flaky: () =>
      run.step(name, ({ attempt }) => (attempt <= n ? Promise.reject(new Error(`${world.next()}`)) : work())),
    error: () => run.step(name, () => work().then((id) => Promise.reject(new NoRetryError(`${id}`)))),
    transaction: () => run.transaction(name, (tx) => count(tx, 1), { undo: (tx) => count(tx, -1) }),
    sleep: () => run.sleep(name, n * 1000),
    signal: () => run.waitFor(`${n % 2}`, { timeout: 1000 + n * 1000 }),
    state: () => run.waitUntil(name, counts, "dial", (dial) => dial?.n === n, { timeout: 3000 }),
    call: () => run.call(name, job, n),
    child: () => run.child(name, child, n),
    sequence: inTurn,
    catch: () => inTurn().catch(() => "caught"),
    all: () => Promise.all(each()),
    allSettled: () => Promise.allSettled(each()).then((outcomes) => outcomes.map(({ status }) => status)),
    any: () => Promise.any(each()),
    race: () => Promise.race(each()),
    "run.race": () => run.race(each()),
  };
  return noted(ways[kind]());
}

async function play({ programs, events, crashes, cancelAt }) {
  const { iii, engine, clock, connect, crash, settle, stop } = await startTestEngine({ now: 0, patienceMs: 60_000 });
  let counter = 0;
  const world = { next: () => ++counter };
  const passes = [];
  let replicas = [];
  const replace = () => {
    replicas.forEach(crash);
    replicas = [0, 1].map(() => connect({ onError() {} }));
    for (const replica of replicas) {
      replica.handle(flow, async (_, run) => {
        const seen = [];
        passes.push(seen);
        await interpret({ kind: "sequence", parts: programs }, run, seen, world);
      });
    }
  };
  const invoke = engine.local.invoke.bind(engine.local);
  const ahead = structuredClone(crashes);
  engine.local.invoke = (invocation) => {
    const { functionId, payload } = invocation;
    const isOwners = /commit|claim|follow|journal/.test(functionId) && toValue(payload).workflow === "flow";
    if (!isOwners || !ahead[0] || --ahead[0][0] > 0) return invoke(invocation);
    const [, isApplied] = ahead.shift();
    queueMicrotask(replace);
    return isApplied ? invoke(invocation) : { result: Promise.resolve(null), cancel() {} };
  };
  try {
    iii.handle(job, () => world.next());
    iii.handle(child, (n, run) => run.sleep("nap", n * 500).then(() => run.step("work", world.next)));
    replace();
    const handle = await iii.start(flow);
    for (const [index, [kind, n]] of events.entries()) {
      if (index === cancelAt) await handle.cancel();
      if (kind === "signal") await handle.signal(`${n % 2}`, world.next()).catch(() => {});
      else if (kind === "set") await iii.scope("counts").set("dial", { n, id: world.next() });
      else if (kind === "time") await clock.advance(n * 500);
      else await settle();
    }
    await clock.advance("10m");

    const { status, error } = await handle.get();
    expect(["done", "failed", "cancelled"], error?.stack).toContain(status);
    const longest = passes.reduce((a, b) => (b.length > a.length ? b : a), []);
    for (const seen of passes) expect(seen).toEqual(longest.slice(0, seen.length));
    const history = await handle.history();
    const done = (kind) => history.filter((entry) => entry.kind === kind && entry.status === "done");
    const { n = 0 } = (await iii.scope("counts").get("transactions")) ?? {};
    expect(n).toBe(status === "done" ? done("transaction").length : 0);
    const taken = done("signal").map(({ result }) => result);
    expect(new Set(taken).size).toBe(taken.length);
    return passes.length;
  } finally {
    await stop();
  }
}

test("each replay of a random workflow sees what its first execution saw", { timeout: 600_000 }, async () => {
  let passes = 0;
  const property = fc.asyncProperty(scenario, async (drawn) => {
    const count = await play(drawn);
    passes += count;
  });
  await fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true });
  expect(passes).toBeGreaterThan(2 * RUNS);
});
