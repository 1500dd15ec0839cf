import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { seal } from "./envelope.ts";
import { Puller } from "./puller.ts";

const LEASE_MS = 1000;
const job = { id: "first", body: "1", enqueuedAt: 0, attempts: 0, interruptions: 0 };

/** Gives the ids that are claimed when the first pull finds a job, and the second takes this long to find none. */
async function claimedAfter(secondPullMs) {
  const messages = [{ text: seal("channel", "id", job).text, deliveries: 1 }];
  const source = { leaseMs: LEASE_MS, messageBytes: 1000, pull: async () => messages.shift() ?? sleep(secondPullMs) };
  const puller = new Puller(source, undefined, { topic: "news", subscription: "mail" });
  const { claims } = await puller.exchange({
    consumerId: "c",
    settle: [],
    renew: [],
    demand: { jobs: 2, bytes: 1000 },
  });
  return claims.map((claim) => claim.job.id);
}

test("a job is not delivered if its lease ended while the next pull hung", async () => {
  expect(await claimedAfter(0)).toEqual(["first"]);
  expect(await claimedAfter(LEASE_MS + 10)).toEqual([]);
});
