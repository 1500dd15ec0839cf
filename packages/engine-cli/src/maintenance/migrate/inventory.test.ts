import { expect, it } from "vitest";
import { Misfits } from "./capacity.ts";
import { Inventory } from "./inventory.ts";

const inbox = { queue: "q" };
const switches = { collecting: true, serial: false, paused: false };
const job = (id, fields) => ({
  id,
  body: "1",
  enqueuedAt: 1,
  attempts: 0,
  interruptions: 0,
  status: "pending",
  ...fields,
});
const entry = (fields) => ({ scope: "s", entries: [{ key: "k", value: "1", version: "v", ...fields }] });
const queue = (...jobs) => ({ inbox, switches, jobs });

function inventoryOf(...cargoes) {
  const inventory = new Inventory();
  for (const cargo of cargoes) inventory.add(cargo);
  return inventory;
}

const original = inventoryOf(entry(), queue(job("a"), job("b")));

it("sees no difference in how a copy is paged", () => {
  expect(inventoryOf(queue(job("a")), entry(), queue(job("b"))).differenceFrom(original)).toBeUndefined();
});

it.each([
  ["order", queue(job("b"), job("a"))],
  ["a missing job", queue(job("a"))],
  ["a doubled job", queue(job("a"), job("b"), job("b"))],
  ["a body", queue(job("a"), job("b", { body: "2" }))],
  ["attempts", queue(job("a"), job("b", { attempts: 1 }))],
  ["a pause", { ...queue(job("a"), job("b")), switches: { ...switches, paused: true } }],
])("finds a queue that differs by %s", (_, cargo) => {
  expect(inventoryOf(entry(), cargo).differenceFrom(original)).toBe('the queue "q"');
});

it.each([{ value: "2" }, { version: "w" }, { expiresAt: 5 }])("finds an entry that differs by %o", (fields) => {
  expect(inventoryOf(entry(fields), queue(job("a"), job("b"))).differenceFrom(original)).toBe("the state");
});

it("refuses to join a blocked serial group onto another", () => {
  const target = { label: "file", queue: { honours: new Set(["group", "blockGroup"]), deadLetters: {} } };
  const blocked = { target, ...queue(job("a", { group: "*", status: "dead", blocksGroup: true })) };
  const misfits = new Misfits();
  misfits.check(blocked);
  misfits.refuseAny();
  misfits.check(blocked);
  expect(() => misfits.refuseAny()).toThrow("a blocked group from a second store");
});
