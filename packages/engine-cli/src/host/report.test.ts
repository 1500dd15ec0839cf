import { silentLogger } from "@iii-ts/core";
import { expect, test } from "vitest";
import { reportStart } from "./report.ts";

test("the report gives the address, then what each backend guarantees and lacks", () => {
  const lines = [];
  const guarantees = { survives: "power-loss", shared: true, location: "broker:5672", notes: ["Order is per queue."] };
  const honours = new Set(["group", "blockGroup", "runAt", "retry", "routing"]);
  reportStart(
    { ...silentLogger, info: (_, message) => lines.push(message) },
    {
      addresses: ["http://127.0.0.1:2", "ws://127.0.0.1:1"],
      backends: [
        { kind: "state", name: "bare", adapter: { guarantees: { survives: "unknown", shared: true } } },
        { kind: "queue", name: "some", adapter: { guarantees, honours, deadLetters: {}, inspect: {} } },
      ],
    },
    new Map([["http://127.0.0.1:2", "Console"]]),
  );
  expect(lines).toEqual([
    "Listening on ws://127.0.0.1:1",
    "Console on http://127.0.0.1:2",
    "State: bare adapter. It does not say what survives a crash. " +
      "Engines can share its values, but a trigger misses the writes of other engines. " +
      "Lacks: transactions, durable trigger events. Undelivered trigger events and their dead letters are lost when " +
      "the engine stops, and a trigger misses changes until its worker is back. " +
      "Versions, lifetimes, scans and schedules are refused.",
    "Queues: some adapter (broker:5672). Acknowledged data survives a crash and power loss. Engines can share it. " +
      "Lacks: priorities, deduplication, debouncing, stored snoozes, rate limits, limits by key, job history, job control. Order is per queue.",
  ]);
});
