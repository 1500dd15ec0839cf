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
const EVENTS = CHANGES.map((change, offset) => ({ offset, event: { format: 1, id: `e${offset}`, change } }));
const snapshotAfter = (count) => ({
  offset: EVENTS.length,
  event: { format: 1, id: "snapshot", snapshot: Replay.of(EVENTS.slice(0, count), 0).snapshot() },
});

describe("replaying the catalog", () => {
  it.each([1, 2, 3, 4, 5, 6, 7])("gives the same list from a snapshot of the first %i events", (count) => {
    const replay = Replay.of([...EVENTS.slice(count), snapshotAfter(count)], count);
    expect(replay.listings).toEqual(Replay.of(EVENTS, 0).listings);
  });

  it("asks for more when events are missing between the snapshot and the start", () => {
    expect(Replay.of([...EVENTS.slice(4), snapshotAfter(3)], 4)).toBeUndefined();
  });

  it("ignores the echo of an event that a snapshot covers, and applies that of one that was lost", () => {
    const replay = Replay.of([snapshotAfter(7)], 7);
    expect(replay.add({ ...EVENTS[1], offset: 8 })).toBeUndefined();
    expect(new Replay().add(EVENTS[0])).toEqual({ inbox: QUEUE });
  });
});
