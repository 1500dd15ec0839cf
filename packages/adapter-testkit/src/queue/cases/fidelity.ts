import type { Inbox } from "@iii-ts/core";
import { digest } from "@iii-ts/core/adapter";
import { LIMITS } from "@iii-ts/core/protocol";
import { expect } from "vitest";
import { AMBIGUOUS_PAIRS, AWKWARD_JSON, AWKWARD_NAMES, jsonOfSize, nameOfSize } from "../../samples.ts";
import { DONE, idsOf, job, jobs } from "../jobs.ts";
import { type QueueCase, queueCase, type Rig } from "../rig.ts";

const INBOX_NAME_BYTES = 256;
const NAMES = [...AWKWARD_NAMES, nameOfSize(LIMITS.nameBytes, "1"), nameOfSize(LIMITS.nameBytes, "2")];
const INBOX_NAMES = [...AWKWARD_NAMES, nameOfSize(INBOX_NAME_BYTES, "1"), nameOfSize(INBOX_NAME_BYTES, "2")];

/** Each inbox gets the one job that was sent to it or to its topic, and is listed under its own name. */
async function expectApart(rig: Rig, inboxes: Inbox[]): Promise<void> {
  const receivers = await Promise.all(inboxes.map((inbox) => rig.receive({ inbox, answer: DONE })));
  const destinations = inboxes.map((inbox) => ("topic" in inbox ? { topic: inbox.topic } : inbox));
  await rig.enqueue(...destinations.map((to, index) => job(`j${index}`, { to })));
  for (const [index, receiver] of receivers.entries()) await receiver.next(`j${index}`);
  await rig.expectQuiet(...receivers);
  if (!rig.adapter.inspect) return;
  await rig.trial.eventually(async () => {
    expect(await rig.adapter.inspect.inboxes()).toEqual(expect.arrayContaining(inboxes));
  });
}

export const fidelityCases: QueueCase[] = [
  queueCase("carries bodies and headers as opaque text", [], async (rig) => {
    const sent = AWKWARD_JSON.map((text, index) => job(`j${index}`, { body: text, headers: text }));
    await rig.enqueue(...sent);
    const received = await (await rig.receive()).nextAll(idsOf(sent));
    expect(received.map(({ body }) => body)).toEqual(AWKWARD_JSON);
    expect(received.map(({ headers }) => headers)).toEqual(AWKWARD_JSON);
  }),

  queueCase("carries a body of the largest size that it allows", [], async (rig) => {
    const body = jsonOfSize(Math.min(rig.adapter.limits?.bodyBytes ?? Infinity, LIMITS.valueBytes));
    await rig.enqueue(job("big", { body }));
    expect(digest((await (await rig.receive()).next("big")).body)).toBe(digest(body));
  }),

  queueCase("takes job ids and function ids literally", [], async (rig) => {
    expect(await rig.enqueue(...NAMES.map((name) => job(name, { functionId: name })))).toEqual(NAMES);
    const demand = rig.honours("routing") ? { functions: new Set(NAMES) } : {};
    const received = await (await rig.receive({ demand })).nextAll(NAMES);
    expect(received.map(({ functionId }) => functionId)).toEqual(NAMES);
  }),

  queueCase("takes groups literally", ["group"], async (rig) => {
    await rig.enqueue(...NAMES.map((name) => job(name, { group: name })));
    expect((await (await rig.receive()).nextAll(NAMES)).map(({ group }) => group)).toEqual(NAMES);
  }),

  queueCase("takes dedup keys literally", ["dedupKey"], async (rig) => {
    expect(await rig.enqueue(...NAMES.map((name) => job(name, { dedupKey: name })))).toEqual(NAMES);
    expect(await rig.enqueue(...NAMES.map((name, index) => job(`j${index}`, { dedupKey: name })))).toEqual(NAMES);
  }),

  queueCase("takes queue names literally", [], (rig) =>
    expectApart(
      rig,
      INBOX_NAMES.map((queue) => ({ queue })),
    ),
  ),

  queueCase("takes topic and subscription names literally", [], (rig) =>
    expectApart(
      rig,
      INBOX_NAMES.map((name) => ({ topic: name, subscription: name })),
    ),
  ),

  queueCase("never confuses where a topic's name ends and a subscription's begins", [], async (rig) => {
    const inboxes = AMBIGUOUS_PAIRS.map(([topic, subscription]) => ({ topic, subscription }));
    for (const [index, to] of inboxes.entries()) await rig.enqueue(...jobs([`j${index}`], { to }));
    for (const [index, inbox] of inboxes.entries()) await rig.expectBacklog(inbox, [`j${index}`]);
  }),
];
