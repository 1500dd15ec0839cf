import { describe, expect, it } from "vitest";
import { Replay } from "./replay.ts";

const MAIL = { topic: "news", subscription: "mail" };
const QUEUE = { queue: "orders" };
const CHANGES = [
  { inbox: QUEUE },
  { inbox: QUEUE, removedAt: 5 },
  { inbox: QUEUE, lane: { priority: 3, functionId: "f" } },
  { inbox: QUEUE, part: "dead" },
  { inbox: MAIL, collecting: true },
  { inbox: MAIL, idleSince: 7 },
  { inbox: MAIL, collecting: false },
];
const ENTRIES = CHANGES.map((change, offset) => ({ offset, entry: { format: 1, id: `e${offset}`, change } }));
const snapshotAfter = (count) => ({
  offset: ENTRIES.length,
  entry: { format: 1, id: "snapshot", snapshot: Replay.of(ENTRIES.slice(0, count), 0).snapshot() },
});

describe("replaying the catalog", () => {
  it.each([1, 2, 3, 4, 5, 6, 7])("gives the same list from a snapshot of the first %i entries", (count) => {
    const replay = Replay.of([...ENTRIES.slice(count), snapshotAfter(count)], count);
    expect(replay.listings).toEqual(Replay.of(ENTRIES, 0).listings);
  });

  it("asks for more when entries are missing between the snapshot and the start", () => {
    expect(Replay.of([...ENTRIES.slice(4), snapshotAfter(3)], 4)).toBeUndefined();
  });

  it("ignores the echo of an entry that a snapshot covers, and applies that of one that was lost", () => {
    const replay = Replay.of([snapshotAfter(7)], 7);
    expect(replay.add({ ...ENTRIES[1], offset: 8 })).toBeUndefined();
    expect(new Replay().add(ENTRIES[0])).toEqual({ inbox: QUEUE });
  });
});
