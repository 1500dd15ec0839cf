import { expect, test } from "vitest";
import { HANDLERS } from "../history/entries.ts";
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

/** Each kind of operation once, on keys of its own, and then `entries`. */
function historyWith(entries) {
  const sound = Object.entries(HANDLERS).flatMap(([kind, handlers]) => [
    ...sent(kind, kind, "acknowledged", { group: "a", to: "b", count: 1 }),
    ...handlers.flatMap((handler) => ran(handler, kind)),
  ]);
  const setup = { type: "setup", engines: [engine], workers: [worker], repeatsInPlace: ["fifo"] };
  return [setup, ...sound, ...entries.flat()].map((entry, index) => ({ ...entry, line: index + 1 }));
}

function storeWith({ registers, counters, accounts, effects, backlog = [], dead = [] } = {}) {
  return {
    registers: { a: { id: "set" }, ...registers },
    counters: { a: 1, ...counters },
    accounts: { a: { balance: -1, ids: ["transaction"] }, b: { balance: 1, ids: ["transaction"] }, ...accounts },
    effects: { a: { ids: ["job"] }, ...effects },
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
const round = ["fault", "healed"].map((type) => ({ type, round: 1, name: "kill-engine", target: engine }));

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
  },
  "refused-but-applied": {
    "a write": [[sent("set", "x", "refused")], holds("x")],
    "an increment": [[sent("increment", "x", "refused")], counts(1)],
    "a transaction": [[sent("transaction", "x", "refused"), handedOn("x")], booked(["x"])],
    "a job": [[sent("fifo", "x", "refused"), ran("fifo", "x")]],
  },
  invented: { "a job": [[ran("fifo", "x")]] },
  doubled: {
    "an increment": [[counted("x", 1)], counts(2)],
    "a transaction": [[sent("transaction", "x"), handedOn("x")], booked(["x", "x"])],
    "an enqueue": [[sent("fifo", "x"), ran("fifo", "x"), ran("fifo", "x", { jobId: "other" })]],
    "a job's effect": [[sent("job", "x"), ran("job", "x")], { effects: { k: { ids: ["x", "x"] } } }],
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
  },
  stuck: {
    "a job that started": [[sent("fifo", "x"), threw("fifo", "x", 1)]],
    "a backlog": [[], { backlog: [{ name: "fifo", jobs: 1 }] }],
  },
  "wrongly-dead": { "a job with attempts left": [[sent("fifo", "x"), threw("fifo", "x", 1, 2)], deadLetter] },
  "miscounted-attempt": {
    "an interruption": [[sent("fifo", "x"), step("started", "fifo", "x"), ran("fifo", "x", { attempt: 2 })]],
    "one too many": [[poison, threw("fifo", "x", 1, 2, 3, 4)], deadLetter],
  },
  "unclear-error": { "a call": [[sent("fifo", "x", "unclear")]] },
  "no-progress": { "a fault that nothing follows": [[round]] },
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
};

for (const [rule, cases] of Object.entries(PLANTED)) {
  test.each(Object.entries(cases))(`catches ${rule}: %s`, (_name, [entries, store]) => {
    expect(rulesBrokenBy(entries, store)).toEqual([rule]);
  });
}

test.each(Object.entries(ALLOWED))("allows %s", (_name, [entries, store]) => {
  expect(rulesBrokenBy(entries, store)).toEqual([]);
});

test("a report quotes the lines that show a violation", () => {
  const history = historyWith([sent("fifo", "x")]);
  const report = describeViolations(history, check(history, storeWith()));
  expect(report).toContain("lost: fifo never ran");
  expect(report).toContain(`line ${history.length}: ${JSON.stringify(reply("x"))}`);
});
