import type { KeyLimits } from "@iii-ts/core/adapter";
import { expect } from "vitest";
import { needing } from "../../case.ts";
import { numbered } from "../../samples.ts";
import { CLOCK_SLACK_MS, HOUR_MS } from "../../trial.ts";
import { DEAD, DONE, idsOf, job, QUEUE, retryIn, WHOLE_PAGE } from "../jobs.ts";
import { type QueueCase, queueCase } from "../rig.ts";

const ONE_AT_A_TIME: KeyLimits = { concurrency: 1 };
const TWO_AN_HOUR: KeyLimits = { rateLimit: { max: 2, perMs: HOUR_MS } };

/** The first letter of each id is its key. */
const keyed: typeof job = (id, fields) => job(id, { limitKey: id[0], ...fields });
const allKeyed = (...ids: string[]) => ids.map((id) => keyed(id));

export const keyCases: QueueCase[] = needing("perKey", [
  queueCase("lets keys take turns, whatever the backlog and the priorities of one", ["priority"], async (rig) => {
    await rig.enqueue(...numbered("a", 300).map((id) => keyed(id, { priority: 9 })));
    await rig.enqueue(keyed("b0"), keyed("b1", { priority: 1 }), keyed("c0"));
    const receiver = await rig.receive({ perKey: {}, demand: { jobs: 7 } });
    const [a0, a1, a2, a3] = numbered("a", 300);
    expect(idsOf(await receiver.take(7))).toEqual([a0, "b1", "c0", a1, "b0", a2, a3]);
  }),

  queueCase("sends a key to the back with each start, and lets a new one join there", [], async (rig) => {
    await rig.enqueue(...allKeyed("a0", "a1", "a2", "b0", "b1"));
    const receiver = await rig.receive({ perKey: {}, demand: { jobs: 1 } });
    const first = await receiver.next("a0");
    await rig.enqueue(keyed("c0"));
    first.answer(DONE);
    await receiver.finish(["b0", "a1", "c0", "b1", "a2"]);
  }),

  queueCase("frees a key's slot with each way that a run ends", ["retry", "control"], async (rig) => {
    await rig.enqueue(...allKeyed("a0", "a1", "a2", "a3", "a4", "a5"));
    const receiver = await rig.receive({ perKey: ONE_AT_A_TIME });
    for (const [index, outcome] of [DONE, DEAD, retryIn(HOUR_MS)].entries()) {
      const delivery = await receiver.next(`a${index}`);
      await rig.expectQuiet(receiver);
      delivery.answer(outcome);
    }
    expect(await receiver.next("a3")).toMatchObject({ limitKey: "a" });
    await rig.adapter.control.cancel(QUEUE, "a3");
    await receiver.next("a4");
    await rig.expectStats({ waiting: 1, delayed: 1, running: 1, dead: 1 });
  }),

  queueCase(
    "lets no job take its key's slot that cannot run",
    ["routing", "runAt", "group", "control"],
    async (rig) => {
      await rig.enqueue(
        keyed("a absent", { functionId: "absent" }),
        keyed("a delayed", { runAt: Date.now() + HOUR_MS, group: "g" }),
        keyed("a behind", { group: "g" }),
        keyed("a free"),
      );
      const functions = new Set(["work"]);
      const receiver = await rig.receive({ perKey: ONE_AT_A_TIME, demand: { functions } });
      await receiver.finish(["a free"]);
      await rig.expectStatus("a free", undefined);
      const { items } = await rig.adapter.control.list(QUEUE, "waiting", { ...WHOLE_PAGE, exceptFunctions: functions });
      expect(idsOf(items)).toContain("a absent");
    },
  ),

  queueCase("lets no span of a key's rate limit see more than its maximum", [], async (rig) => {
    const perMs = 120;
    const receiver = await rig.receive({ perKey: { rateLimit: { max: 2, perMs } }, answer: DONE });
    const sentAt = Date.now();
    await rig.enqueue(...allKeyed("a0", "a1", "a2", "a3", "a4", "b0"));
    const deliveries = await receiver.take(6);
    expect(idsOf(deliveries)).toEqual(["a0", "b0", "a1", "a2", "a3", "a4"]);
    for (const [index, spans] of [0, 0, 0, 1, 1, 2].entries()) {
      expect(deliveries[index]?.receivedAt).toBeGreaterThanOrEqual(sentAt + spans * perMs - CLOCK_SLACK_MS);
    }
  }),

  queueCase("remembers the starts of a key that has no job left", ["inspect"], async (rig) => {
    const receiver = await rig.receive({ perKey: TWO_AN_HOUR });
    await rig.enqueue(...allKeyed("a0", "a1"));
    await receiver.finish(["a0", "a1"]);
    await rig.expectStats({ waiting: 0, running: 0 });
    await rig.enqueue(...allKeyed("a2", "b0"));
    await receiver.next("b0");
    await rig.expectQuiet(receiver);
  }),

  queueCase("goes by the limits of the latest consumer at once", [], async (rig) => {
    await rig.enqueue(...allKeyed("a0", "a1", "a2", "a3", "a4"));
    const limited = await rig.receive({ perKey: TWO_AN_HOUR });
    await limited.finish(["a0", "a1"]);
    await limited.close();
    const raised = await rig.receive({ perKey: { rateLimit: { max: 3, perMs: HOUR_MS } } });
    await raised.finish(["a2"]);
    await rig.expectQuiet(raised);
    await raised.close();
    await (await rig.receive()).finish(["a3", "a4"]);
  }),

  queueCase("looks past the keys that lower limits have closed", [], async (rig) => {
    await rig.enqueue(...allKeyed("a0", "a1"));
    const earlier = await rig.receive({ perKey: { concurrency: 2 }, demand: { jobs: 1 } });
    await earlier.next("a0");
    earlier.want({ jobs: 0 });
    await rig.enqueue(keyed("b0"));
    await (await rig.receive({ perKey: ONE_AT_A_TIME, demand: { jobs: 1 } })).next("b0");
  }),

  queueCase("shares a key's limits among engines", ["shared"], async (rig) => {
    const other = await rig.anotherEngine();
    await rig.enqueue(...allKeyed("a0", "a1", "a2"));
    const perKey = { ...ONE_AT_A_TIME, ...TWO_AN_HOUR };
    const here = await rig.receive({ perKey });
    const first = await here.next("a0");
    const there = await other.receive({ perKey });
    await other.expectQuiet(there);
    const closed = here.close();
    first.answer(DONE);
    await closed;
    await there.finish(["a1"]);
    await other.expectQuiet(there);
  }),

  queueCase("keeps a key's starts, and frees its slot, when an engine is lost", ["durable"], async (rig) => {
    const perKey = { ...ONE_AT_A_TIME, ...TWO_AN_HOUR };
    await rig.enqueue(...allKeyed("a0", "a1"));
    await (await rig.receive({ perKey })).next("a0");
    const next = await rig.restart();
    const receiver = await next.receive({ perKey });
    await receiver.finish(["a0"]);
    await next.expectQuiet(receiver);
  }),

  queueCase("forgets the keys of a removed queue", ["inspect"], async (rig) => {
    await rig.enqueue(...allKeyed("a0", "a1", "a2"));
    const receiver = await rig.receive({ perKey: TWO_AN_HOUR });
    await receiver.finish(["a0", "a1"]);
    await receiver.close();
    await rig.adapter.inspect.remove(QUEUE);
    await rig.enqueue(keyed("a3"));
    await (await rig.receive({ perKey: TWO_AN_HOUR })).next("a3");
  }),

  queueCase("dumps and loads jobs with their keys", ["dump"], async (rig) => {
    const { transfer } = rig.adapter;
    const inbox = { queue: "copy" };
    await rig.enqueue(...allKeyed("a0", "a1", "b0"));
    for await (const page of transfer?.dump?.jobs(QUEUE) ?? []) {
      await transfer?.load(inbox, { collecting: true, serial: false, paused: false }, page);
    }
    const receiver = await rig.receive({ inbox, perKey: ONE_AT_A_TIME });
    await receiver.nextAll(["a0", "b0"]);
    await rig.expectStats({ waiting: 1, running: 2 }, inbox);
  }),
]);
