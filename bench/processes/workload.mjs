import { setTimeout as sleep } from "node:timers/promises";

export const IN_FLIGHT = 256;
const BATCH_SIZE = 256;
const BATCHES_IN_FLIGHT = 4;
export const CONCURRENCY = 100;
export const GROUPS = 1000;
const FILLER = "x".repeat(130);

/** Milliseconds on a clock that all processes share. */
export const now = () => Number(process.hrtime.bigint()) / 1e6;

/** About 200 bytes as JSON. */
export const payloadOf = (n) => ({ n, group: `group-${n % GROUPS}`, sentAt: now(), filler: FILLER });

/** Keeps `senders` calls of `send` going. Each gets the numbers of up to `size` items: its first, and how many. */
async function flood(count, senders, size, send) {
  const startedAt = now();
  let next = 0;
  const keepSending = async () => {
    while (next < count) {
      const first = next;
      next += size;
      await send(first, Math.min(size, count - first));
    }
  };
  await Promise.all(Array.from({ length: senders }, keepSending));
  return { startedAt, endedAt: now() };
}

/** The methods of a producer, given how it sends several payloads in one call. */
export function batchProducer(send) {
  const sendBatch = (first, length) => send(Array.from({ length }, (_, index) => payloadOf(first + index)));
  return { flood: (count) => flood(count, BATCHES_IN_FLIGHT, BATCH_SIZE, sendBatch) };
}

/** The methods of a producer, given how it sends one payload and waits for the acknowledgement. */
export function producer(send, inFlight = IN_FLIGHT) {
  return {
    flood: (count) => flood(count, inFlight, 1, (n) => send(payloadOf(n))),
    /** Sends at a steady rate, whatever the answers do. A payload's age counts from when it was due. */
    async pace(count, perSecond) {
      const [startedAt, sends] = [now(), []];
      for (let n = 0; n < count; n++) {
        const sentAt = startedAt + (n * 1000) / perSecond;
        while (now() < sentAt) await sleep(1);
        sends.push(send({ ...payloadOf(n), sentAt }));
      }
      return (await Promise.all(sends)).length;
    },
    /** Sends one at a time, and gives the time that each acknowledgement took. */
    async trickle(count, gapMs) {
      const waits = [];
      for (let n = 0; n < count; n++) {
        if (gapMs) await sleep(gapMs);
        const payload = payloadOf(n);
        await send(payload);
        waits.push(now() - payload.sentAt);
      }
      return waits;
    },
  };
}

/** A handler that takes only as many payloads as were asked for, and the methods of its worker. */
export function consumer() {
  let [left, ages, finish] = [0, [], undefined];
  const held = [];
  function handle(payload) {
    if (left === 0) return new Promise((resume) => held.push(resume)).then(() => handle(payload));
    const time = now();
    ages?.push(time - payload.sentAt);
    if (--left === 0) finish({ endedAt: time, ages });
  }
  const take = (count, keepsAges) =>
    new Promise((resolve) => {
      [left, ages, finish] = [count, keepsAges ? [] : undefined, resolve];
      for (const resume of held.splice(0)) resume();
    });
  return { handle, methods: { take } };
}
