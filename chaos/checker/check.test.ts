import { expect, test } from "vitest";
import { BASIC_KINDS, HANDLERS } from "../history/entries.ts";
import { check } from "./check.ts";
import { describeViolations } from "./report.ts";

const [engine, worker] = ["engine", "worker"];

const call = (kind, id, more) => ({
  type: "call",
  kind,
  id,
  group: "k",
  to: "l",
  fails: 0,
  engine,
  burst: id,
  ...more,
});
const reply = (id, outcome = "acknowledged", more = {}) => ({ type: "reply", id, engine, outcome, ...more });
const sent = (kind, id, outcome, more) => [call(kind, id, more), reply(id, outcome, more)];
const step = (type, handler, id, more) => {
  return { type, handler, id, jobId: id, attempt: 1, worker, engine, connection: "first", ...more };
};
const ran = (handler, id, more) => [step("started", handler, id, more), step("succeeded", handler, id, more)];
const threw = (handler, id, ...attempts) =>
  attempts.flatMap((attempt) => ["started", "failed"].map((type) => step(type, handler, id, { attempt })));

const ticked = (id, more) => ran("tick", id, { schedule: "each second", ...more });

/** Each basic kind of operation once, on keys of its own, and then `entries`. An entry with no time has that of the one before. */
function historyWith(entries) {
  const sound = BASIC_KINDS.flatMap((kind) => [
    ...sent(kind, kind, "acknowledged", { group: "a", to: "b", count: 1 }),
    ...HANDLERS[kind].flatMap((handler) => ran(handler, kind)),
  ]);
  const setup = { type: "setup", engines: [engine], workers: [worker], kinds: BASIC_KINDS, repeatsInPlace: ["fifo"] };
  let time = 0;
  return [setup, ...sound, ...entries.flat()].map((entry, index) => {
    time = entry.time ?? time;
    return { ...entry, line: index + 1, time };
  });
}

function storeWith({ registers, counters, accounts, effects, runs = {}, ledgers = {}, backlog = [], dead = [] } = {}) {
  return {
    registers: { a: { id: "set" }, ...registers },
    counters: { a: 1, ...counters },
    accounts: { a: { balance: -1, ids: ["transaction"] }, b: { balance: 1, ids: ["transaction"] }, ...accounts },
    effects: { a: { ids: ["job"] }, ...effects },
    runs,
    ledgers,
    backlog,
    dead,
  };
}

const rulesBrokenBy = (entries, store) => [
  ...new Set(check(historyWith(entries), storeWith(store)).map(({ rule }) => rule)),
];

const holds = (id) => ({ registers: { k: { id } } });
const counts = (k) => ({ counters: { k } });
const booked = (debits, credits = debits) => ({
  accounts: { k: { balance: -debits.length, ids: debits }, l: { balance: credits.length, ids: credits } },
});
const deadLetter = { dead: [{ handler: "fifo", id: "x", error: "why" }] };
const written = (id) => [...sent("set", id), ...ran("event", id)];
const counted = (id, count) => sent("increment", id, "acknowledged", { count });
const handedOn = (id) => [...ran("transfer", id), ...ran("notice", id)];
const pair = (kind) => [...sent(kind, "x"), ...sent(kind, "y")];
const poison = sent("fifo", "x", "acknowledged", { fails: 3 });
const fault = (name) => ["fault", "healed"].map((type) => ({ type, round: 1, name, target: engine }));
const waiting = (kind, id) => sent(kind, id, "acknowledged", { waitMs: 1000 });
const answered = (id, action, more) => [
  { type: "asked", id, action },
  { type: "answered", id, action, outcome: "acknowledged", ...more },
];
const called = (id, more) => sent("call", id, "acknowledged", { value: id, ...more });
const duplicate = (id, receipt) => sent("unique", id, "acknowledged", { duplicate: true, receipt });
const overlap = (handler, more) => [
  step("started", handler, "x"),
  ...ran(handler, "y", more),
  step("succeeded", handler, "x"),
];
const laterRun = [...sent("fifo", "z"), ...ran("fifo", "z")];
const paced = (...times) =>
  times.flatMap((time, id) => [...sent("paced", `${id}`), ...ran("paced", `${id}`, { time })]);

const charged = (id, token = "t") => ran("charge", id, { token });
const shipped = (id) => [...sent("workflow", id), ...charged(id), ...ran("deliver", id, { token: "t" })];
const declined = [...sent("workflow", "x", "acknowledged", { ending: "declined" }), ...charged("x")];
const refund = ran("refund", "x", { token: "t" });
const cancel = answered("x", "cancel", { cancelled: true });
const SHIPPED = "reserve bill:t ship:t:true:1:2";
const UNDONE = "reserve bill:t undo-bill undo-reserve";
/** A store in which the run `x` has this status and these lines. */
const ended = (status, lines, labels = ["x:label"]) => ({
  runs: { x: status },
  ledgers: { k: { ids: lines.split(" ").map((line) => `x:${line}`) }, x: { ids: labels } },
});
/** The same for two runs that are done, whose lines are in the order of the letters. */
function endedInTurns(order) {
  const lines = { x: SHIPPED.split(" "), y: SHIPPED.split(" ") };
  const ids = [...order].map((id) => `${id}:${lines[id].shift()}`);
  return { runs: { x: "done", y: "done" }, ledgers: { k: { ids }, x: { ids: ["x"] }, y: { ids: ["y"] } } };
}

const PLANTED = {
  lost: {
    "a write": [[written("x")]],
    "the later of two writes": [[written("x"), written("y")], holds("x")],
    "a write's event": [[sent("set", "x", "unknown")], holds("x")],
    "an increment": [[counted("x", 1), counted("y", 2)], counts(1)],
    "an increment that an unknown one covers for": [
      [counted("x", 1), counted("y", 1), sent("increment", "z", "unknown")],
      counts(2),
    ],
    "a transaction": [[sent("transaction", "x")]],
    "a job": [[sent("fifo", "x")]],
    "one subscriber's message": [[sent("message", "x"), ran("feed", "x")]],
    "a job's effect": [[sent("job", "x"), ran("job", "x")]],
    "a dead letter": [[poison, threw("fifo", "x", 1, 2, 3)]],
    "an expiry's event": [[waiting("lifetime", "x")]],
    "a dead letter's event": [[sent("doomed", "x"), ran("doomed", "x")]],
    "a run": [[sent("workflow", "x")]],
    "a run's transaction": [[shipped("x")], ended("done", "reserve ship:t:true:1:2")],
    "a transaction's undo": [[declined, refund], ended("failed", "reserve bill:t undo-reserve")],
    "a step's undo": [[declined], ended("failed", UNDONE)],
    "a child's work": [[shipped("x")], ended("done", SHIPPED, [])],
    "an HTTP request": [[sent("request", "x")]],
    "the duplicate of no job": [[duplicate("x", "nothing")]],
    "the latest debounced job": [[pair("debounced"), ran("debounced", "x")]],
    "a job that was not cancelled": [[sent("cancellable", "x"), answered("x", "cancel", { cancelled: false })]],
    "a kept result": [
      [
        sent("awaited", "x"),
        ran("awaited", "x"),
        answered("x", "await", { outcome: "unclear", code: "JOB_NOT_FOUND" }),
      ],
    ],
  },
  "refused-but-applied": {
    "a write": [[sent("set", "x", "refused")], holds("x")],
    "an increment": [[sent("increment", "x", "refused")], counts(1)],
    "a transaction": [[sent("transaction", "x", "refused"), handedOn("x")], booked(["x"])],
    "a job": [[sent("fifo", "x", "refused"), ran("fifo", "x")]],
    "a plain call": [[sent("call", "x", "refused"), ran("call", "x")]],
  },
  invented: {
    "a job": [[ran("fifo", "x")]],
    "the undo of a transaction in a run that is done": [[shipped("x")], ended("done", `${SHIPPED} undo-ship`)],
    "the undo of a step in a run that is done": [[shipped("x"), refund], ended("done", SHIPPED)],
  },
  doubled: {
    "an increment": [[counted("x", 1)], counts(2)],
    "a transaction": [[sent("transaction", "x"), handedOn("x")], booked(["x", "x"])],
    "an enqueue": [[sent("fifo", "x"), ran("fifo", "x"), ran("fifo", "x", { jobId: "other" })]],
    "a job's effect": [[sent("job", "x"), ran("job", "x")], { effects: { k: { ids: ["x", "x"] } } }],
    "a run's transaction": [[shipped("x")], ended("done", `reserve ${SHIPPED}`)],
    "a recorded step": [[shipped("x"), charged("x", "u")], ended("done", SHIPPED)],
    "a step's key": [[shipped("x"), ran("deliver", "x", { token: "t", jobId: "other" })], ended("done", SHIPPED)],
    "a child": [[shipped("x")], ended("done", SHIPPED, ["x:label", "x:label"])],
    "a dead letter's event": [
      [sent("doomed", "x"), ran("doomed", "x"), ran("obituary", "x"), ran("obituary", "x", { jobId: "2" })],
    ],
    "a tick": [[ticked("x"), ticked("x", { jobId: "other" })]],
    "a plain call": [[called("x"), ran("call", "x"), ran("call", "x")]],
    "a repeated HTTP request": [
      [sent("request", "x", "unknown"), sent("request", "x"), ran("request", "x"), ran("request", "x", { jobId: "2" })],
    ],
    "a duplicate that ran": [[sent("unique", "x"), duplicate("y", "x"), ran("unique", "x"), ran("unique", "y")]],
    "two holders of a dedup key": [[pair("unique"), ran("unique", "x"), ran("unique", "y")]],
  },
  "half-applied": {
    "one write of two": [[sent("transaction", "x"), handedOn("x")], booked(["x"], [])],
    "writes without their job": [[sent("transaction", "x", "unknown"), ran("notice", "x")], booked(["x"])],
    "a job without its writes": [[sent("transaction", "x", "unknown"), handedOn("x")]],
    "one op of two": [[], { accounts: { b: { balance: 0, ids: ["transaction"] } } }],
  },
  "out-of-order": {
    "two jobs": [[pair("fifo"), ran("fifo", "y"), ran("fifo", "x", { connection: "second" })]],
    "two jobs of one burst": [
      [
        ["x", "y"].map((id) => call("fifo", id, { burst: "one" })),
        [reply("y"), reply("x"), ...ran("fifo", "y"), ...ran("fifo", "x")],
      ],
    ],
    "two jobs around one that never ran": [
      [sent("fifo", "x"), sent("fifo", "gap", "unknown"), sent("fifo", "y"), ran("fifo", "y"), ran("fifo", "x")],
    ],
    "two jobs at once": [
      [pair("fifo"), step("started", "fifo", "x"), ran("fifo", "y"), step("succeeded", "fifo", "x")],
    ],
    "a job ahead of a retry": [[pair("fifo"), threw("fifo", "x", 1), ran("fifo", "y"), ran("fifo", "x")]],
    "a repeat behind its successor": [[pair("fifo"), ran("fifo", "x"), ran("fifo", "y"), ran("fifo", "x")]],
    "events against their commits": [
      [sent("set", "x", "unknown"), sent("set", "y"), ran("event", "y", { replaced: "x" }), ran("event", "x")],
      holds("y"),
    ],
    "two messages": [[pair("message"), ...["y", "x"].flatMap((id) => [ran("feed", id), ran("fanout", id)])]],
    "two transactions' jobs": [[pair("transaction"), handedOn("y"), handedOn("x")], booked(["x", "y"])],
    "two increments": [[counted("x", 2), counted("y", 1)], counts(2)],
    "two undos": [[declined, refund], ended("failed", "reserve bill:t undo-reserve undo-bill")],
    "two runs of a key": [[shipped("x"), shipped("y")], endedInTurns("yyyxxx")],
    "two runs of a key at once": [[call("workflow", "y"), shipped("x"), shipped("y")], endedInTurns("xyyyxx")],
    "two ticks at once": [[overlap("tick")]],
    "two plain calls": [[...["x", "y"].map((id) => called(id, { burst: "one" })), ran("call", "y"), ran("call", "x")]],
    "two debounced jobs": [[pair("debounced"), ran("debounced", "y"), ran("debounced", "x", { time: 1000 })]],
  },
  early: {
    "an expiry": [[waiting("lifetime", "x"), ran("expired", "x", { time: 900 })]],
    "a sleep": [[waiting("workflow", "x"), shipped("x")], ended("done", SHIPPED)],
    "a job of a paused queue": [[sent("held", "x"), ran("held", "x"), answered("x", "resume")]],
  },
  "not-withdrawn": {
    "a cancelled job": [
      [
        waiting("cancellable", "x"),
        answered("x", "cancel", { cancelled: true }),
        ran("cancellable", "x", { time: 1000 }),
      ],
    ],
    "a cancelled run": [[shipped("x"), cancel], ended("done", SHIPPED)],
    "a replaced job": [
      [
        waiting("debounced", "x"),
        waiting("debounced", "y"),
        ran("debounced", "x", { time: 1000 }),
        ran("debounced", "y"),
      ],
    ],
  },
  "over-limit": {
    "two jobs of a key at once": [[pair("limited"), overlap("limited"), laterRun]],
    "three starts of a key": [[paced(0, 0, 100)]],
  },
  "wrong-result": {
    "a run's": [[shipped("x")], ended("failed", UNDONE)],
    "a step's, in a replay": [
      [sent("workflow", "x"), charged("x", "u"), shipped("x")],
      ended("done", "reserve bill:u ship:t:true:1:2"),
    ],
    "a signal that was read twice": [[shipped("x")], ended("done", "reserve bill:t ship:t:true:1:1")],
    "a plain call's": [[called("x", { value: "y" }), ran("call", "x")]],
    "an awaited job's": [
      [sent("awaited", "x"), ran("awaited", "x"), answered("x", "await", { status: "done", value: { echo: "y" } })],
    ],
    "that of a job which has yet to run": [
      [sent("awaited", "x"), answered("x", "await", { status: "done", value: { echo: "x" } }), ran("awaited", "x")],
    ],
  },
  stuck: {
    "a job that started": [[sent("fifo", "x"), threw("fifo", "x", 1)]],
    "a job that was not redriven": [[sent("redriven", "x"), threw("redriven", "x", 1)]],
    "a run": [[sent("workflow", "x")], ended("waiting", "reserve")],
    "a backlog": [[], { backlog: [{ name: "fifo", jobs: 1 }] }],
  },
  "wrongly-dead": { "a job with attempts left": [[sent("fifo", "x"), threw("fifo", "x", 1, 2)], deadLetter] },
  "miscounted-attempt": {
    "an interruption": [[sent("fifo", "x"), step("started", "fifo", "x"), ran("fifo", "x", { attempt: 2 })]],
    "one too many": [[poison, threw("fifo", "x", 1, 2, 3, 4)], deadLetter],
  },
  "unclear-error": {
    "a call": [[sent("fifo", "x", "unclear")]],
    "a command": [[answered("x", "pause", { outcome: "unclear" })]],
  },
  "no-progress": { "a fault that nothing follows": [[fault("kill-engine")]] },
  crashed: { "an engine": [[{ type: "crash", target: engine, output: "" }]] },
};

const ALLOWED = {
  "nothing but sound work": [[]],
  "an unknown increment that applied": [[counted("x", 1), sent("increment", "y", "unknown")], counts(2)],
  "an unknown increment that did not": [[counted("x", 1), sent("increment", "y", "unknown")], counts(1)],
  "an unknown job that lands late": [
    [sent("fifo", "x", "unknown"), sent("fifo", "y"), ran("fifo", "y"), ran("fifo", "x")],
  ],
  "a transaction that is refused when it is repeated": [
    [sent("transaction", "x", "unknown"), sent("transaction", "x", "refused"), handedOn("x")],
    booked(["x"]),
  ],
  "a stale run on a connection that was lost": [
    [pair("fifo"), ran("fifo", "x"), ran("fifo", "y"), ran("fifo", "x", { connection: "stale" })],
  ],
  "a late repeat where the backend allows it": [
    [pair("transaction"), handedOn("x"), handedOn("y"), handedOn("x")],
    booked(["x", "y"]),
  ],
  "a group that moves on past a dead letter": [
    [poison, sent("fifo", "y"), threw("fifo", "x", 1, 2, 3), ran("fifo", "y")],
    deadLetter,
  ],
  "runs that take turns": [[shipped("x"), shipped("y")], endedInTurns("xxxyyy")],
  "a run that was refused, and started again behind the next of its burst": [
    [sent("workflow", "x", "refused"), call("workflow", "y", { burst: "x" }), shipped("y").slice(1), shipped("x")],
    endedInTurns("yyyxxx"),
  ],
  "a run that is undone": [[declined, refund], ended("failed", UNDONE)],
  "a run that is cancelled in its first step": [
    [sent("workflow", "x"), charged("x"), cancel],
    ended("cancelled", "reserve undo-reserve"),
  ],
  "a step that a lost worker runs late": [
    [shipped("x"), ran("charge", "x", { token: "u", connection: "stale" })],
    ended("done", SHIPPED),
  ],
  "a tick that runs again": [[ticked("x"), ticked("y"), ticked("x")]],
  "a plain call that was cut short": [[sent("call", "x", "unknown"), step("started", "call", "x")]],
  "a dedup key that is taken again": [
    [sent("unique", "x"), duplicate("y", "x"), ran("unique", "x"), sent("unique", "z"), ran("unique", "z")],
  ],
  "a debounced job that an unknown one replaced": [
    [sent("debounced", "x"), sent("debounced", "y", "unknown"), ran("debounced", "y")],
  ],
  "a debounced job that was replaced in its backoff": [
    [sent("debounced", "x"), threw("debounced", "x", 1), sent("debounced", "y"), ran("debounced", "y")],
  ],
  "a cancel that came as the job was due": [
    [
      waiting("cancellable", "x"),
      answered("x", "cancel", { cancelled: true, time: 1000 }),
      step("started", "cancellable", "x"),
    ],
  ],
  "a job that waited for its queue": [[sent("held", "x"), answered("x", "resume"), ran("held", "x")]],
  "a run beyond its key's limit, on a connection that was lost": [
    [pair("limited"), overlap("limited", { connection: "second" })],
  ],
  "a run beyond its key's limit, whose lease was lost": [
    [pair("limited"), overlap("limited"), ran("limited", "x"), laterRun],
  ],
  "a third start of a key in the next span": [[paced(0, 0, 200)]],
};

for (const [rule, cases] of Object.entries(PLANTED)) {
  test.each(Object.entries(cases))(`catches ${rule}: %s`, (_name, [entries, store]) => {
    expect(rulesBrokenBy(entries, store)).toEqual([rule]);
  });
}

test.each(Object.entries(ALLOWED))("allows %s", (_name, [entries, store]) => {
  expect(rulesBrokenBy(entries, store)).toEqual([]);
});

test.each([
  ["slip-engine-clock", 0, true],
  ["step-engine-clock", 0, false],
  ["step-engine-clock", 60_000, true],
])("after %s, an early run %d ms later is a breach: %s", (name, time, isBreach) => {
  const early = [sent("lifetime", "x", "acknowledged", { waitMs: 1000, time }), ran("expired", "x")];
  expect(rulesBrokenBy([fault(name), ...early]).includes("early")).toBe(isBreach);
});

test("a report quotes the lines that show a violation", () => {
  const history = historyWith([sent("fifo", "x")]);
  const report = describeViolations(history, check(history, storeWith()));
  expect(report).toContain("lost: fifo never ran");
  expect(report).toContain(`line ${history.length}: ${JSON.stringify({ ...reply("x"), time: 0 })}`);
});
