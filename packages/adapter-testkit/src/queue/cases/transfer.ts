import type { Dump, Inbox, InboxSwitches, MovedJob, Transfer } from "@iii-ts/core";
import { expect } from "vitest";
import { needing } from "../../case.ts";
import { HOUR_MS } from "../../trial.ts";
import { AUDIT, DEAD_BLOCKING, ERROR, idsOf, job, jobs, MAIL, QUEUE, retryIn, TOPIC, WHOLE_PAGE } from "../jobs.ts";
import { type QueueCase, queueCase, type Rig } from "../rig.ts";

const OPEN: InboxSwitches = { collecting: true, serial: false, paused: false };

const transferOf = (rig: Rig): Transfer => rig.adapter.transfer as Transfer;
const dumpOf = (rig: Rig): Dump => transferOf(rig).dump as Dump;

function moved(id: string, fields: Partial<MovedJob> = {}): MovedJob {
  const { to: _, ...content } = job(id);
  return { ...content, attempts: 0, interruptions: 0, status: "pending", ...fields };
}

function dead(id: string, fields: Partial<MovedJob> = {}): MovedJob {
  return moved(id, { status: "dead", attempts: 3, error: ERROR, failedAt: 1000, ...fields });
}

/** An absent flag means the same as a false one. */
function withFlags({ holdsKey = false, blocksGroup = false, ...rest }: MovedJob): MovedJob {
  return { ...rest, holdsKey, blocksGroup };
}

async function dumped(rig: Rig, inbox: Inbox = QUEUE): Promise<MovedJob[]> {
  const all: MovedJob[] = [];
  for await (const page of dumpOf(rig).jobs(inbox)) all.push(...page);
  return all;
}

export const transferCases: QueueCase[] = needing("transfer", [
  queueCase("delivers loaded jobs in order, with their counts", [], async (rig) => {
    const first = moved("a", { attempts: 2, interruptions: 1, headers: '{"x":1}' });
    await transferOf(rig).load(QUEUE, OPEN, [first, moved("b")]);
    await transferOf(rig).load(QUEUE, OPEN, [moved("c")]);
    const receiver = await rig.receive({ demand: { jobs: 1 } });
    const [delivery] = await receiver.take(1);
    const { status: _, ...content } = first;
    expect(delivery).toMatchObject(content);
    delivery?.answer({ type: "done" });
    await receiver.finish(["b", "c"]);
  }),

  queueCase("keeps loaded dead letters in order, with their errors", ["deadLetters"], async (rig) => {
    await transferOf(rig).load(QUEUE, OPEN, [dead("z"), dead("y"), dead("x", { failedAt: 2000 })]);
    await rig.expectDead(["x", "y", "z"]);
    const [newest] = (await rig.adapter.deadLetters.list(QUEUE, WHOLE_PAGE)).items;
    expect(newest).toMatchObject({ attempts: 3, error: ERROR, failedAt: 2000 });
  }),

  queueCase("gives copies to a loaded subscription only if it collects", [], async (rig) => {
    await transferOf(rig).load(MAIL, OPEN, []);
    await transferOf(rig).load(AUDIT, { ...OPEN, collecting: false }, []);
    await rig.enqueue(job("a", { to: TOPIC }));
    await rig.expectStats({ collecting: false, waiting: 0 }, AUDIT);
    await rig.expectBacklog(MAIL, ["a"]);
  }),

  queueCase("holds loaded dedup keys and blocked groups", ["dedupKey", "blockGroup"], async (rig) => {
    await transferOf(rig).load(QUEUE, OPEN, [
      dead("gone", { group: "free", dedupKey: "old" }),
      dead("head", { group: "g", blocksGroup: true }),
      moved("behind", { group: "g", dedupKey: "k", holdsKey: true }),
      moved("redriven", { group: "free", dedupKey: "old" }),
    ]);
    expect(await rig.enqueue(job("twin", { dedupKey: "k" }), job("new", { dedupKey: "old" }))).toEqual([
      "behind",
      "new",
    ]);
    await rig.expectBacklog(QUEUE, ["redriven", "new"]);
    await rig.adapter.deadLetters.redrive(QUEUE, ["head"]);
    await rig.expectBacklog(QUEUE, ["head", "behind"]);
  }),

  queueCase("dumps every field and switch that it loaded", ["dump", "control"], async (rig) => {
    const later = Date.now() + HOUR_MS;
    const loaded = [
      dead("z", { group: "g", dedupKey: "k", runAt: 5, priority: 3, blocksGroup: false }),
      dead("y", { group: "g", blocksGroup: true, progress: "50" }),
      moved("x", { runAt: later, attempts: 1, error: ERROR, failedAt: 7, holdsKey: false }),
      moved("w", { group: "g", dedupKey: "k", holdsKey: true, interruptions: 4, headers: "{}" }),
      moved("v", { priority: 200, functionId: "other", dedupKey: "k", holdsKey: false }),
      moved("u", { status: "done", group: "g", result: "null", keptUntil: later }),
    ];
    await transferOf(rig).load(QUEUE, { ...OPEN, paused: true }, loaded);
    await transferOf(rig).load(MAIL, { collecting: false, serial: true, paused: false }, []);
    expect((await dumped(rig)).map(withFlags)).toEqual(loaded.map(withFlags));
    expect(await dumpOf(rig).switches(QUEUE)).toEqual({ ...OPEN, paused: true });
    expect(await dumpOf(rig).switches(MAIL)).toEqual({ collecting: false, serial: true, paused: false });
    await rig.expectStats({ waiting: 2, delayed: 1, running: 0, dead: 2, paused: true });
    expect(await rig.adapter.control.get(QUEUE, "u")).toMatchObject({ status: "done", result: "null" });
  }),

  queueCase("dumps used jobs in enqueue order, whatever they wait for", ["dump", "control"], async (rig) => {
    await rig.enqueue(...jobs(["retried", "blocker", "running"]).map((each) => ({ ...each, group: each.id })));
    const receiver = await rig.receive({ demand: { jobs: 3 } });
    const [retried, blocker] = await receiver.take(3);
    await rig.adapter.control.setPaused(QUEUE, true);
    retried?.answer(retryIn(HOUR_MS));
    blocker?.answer(DEAD_BLOCKING);
    await rig.expectStats({ delayed: 1, dead: 1, running: 1 });
    const rest = Array.from({ length: 1200 }, (_, at) =>
      job(`job-${at}`, { priority: at % 3, runAt: at % 5 ? undefined : Date.now() + HOUR_MS - at }),
    );
    await rig.enqueue(...rest);
    const all = await dumped(rig);
    expect(idsOf(all)).toEqual(["blocker", "retried", "running", ...idsOf(rest)]);
    expect(all.slice(0, 3)).toMatchObject([
      { status: "dead", blocksGroup: true },
      { status: "pending", attempts: 1, error: ERROR },
      { status: "pending", interruptions: 1 },
    ]);
  }),

  queueCase("names its data the same after a restart", ["durable"], async (rig) => {
    const { storeId } = transferOf(rig);
    expect(transferOf(await rig.restart()).storeId).toBe(storeId);
  }),

  queueCase("notices another engine come and go", ["shared"], async (rig) => {
    const expectOthers = (expected: boolean): Promise<void> =>
      rig.trial.eventually(async () => expect(await transferOf(rig).isOpenElsewhere()).toBe(expected));
    await expectOthers(false);
    const other = await rig.anotherEngine();
    await expectOthers(true);
    await rig.trial.destroy(other.adapter);
    await expectOthers(false);
  }),
]);
