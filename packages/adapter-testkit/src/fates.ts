import { setImmediate as nextTurn } from "node:timers/promises";
import { codeOf } from "@iii-ts/core/protocol";
import { expect } from "vitest";
import type { AnyAdapter, Trial } from "./trial.ts";

/** How a call to a failing backend may end. */
export type Fate = "acknowledged" | "NOT_APPLIED" | "OUTCOME_UNKNOWN";

/** No write takes this many requests. The bound is for an adapter whose other traffic never pauses. */
const MOST_REQUESTS = 30;

export async function fateOf(call: Promise<unknown>): Promise<Fate> {
  try {
    await call;
    return "acknowledged";
  } catch (cause) {
    const code = codeOf(cause);
    if (code === "NOT_APPLIED" || code === "OUTCOME_UNKNOWN") return code;
    throw new Error("A call to a failing backend must reject with notApplied or outcomeUnknown.", { cause });
  }
}

/** `applied` names the writes that took effect. Those of unknown outcome may be among them or not. */
export function expectTruthful(fates: Record<string, Fate>, applied: readonly string[]): void {
  const named = (fate: Fate, isApplied: boolean): string[] =>
    Object.keys(fates).filter((name) => fates[name] === fate && applied.includes(name) === isApplied);
  expect(named("NOT_APPLIED", true), "writes that were applied, yet rejected with notApplied").toEqual([]);
  expect(named("acknowledged", false), "writes that were acknowledged, yet not applied").toEqual([]);
}

/** Makes 120 writes, eight at a time, and breaks the connections among them. Gives the fate of each by name. */
export async function writeThroughOutage<Adapter extends AnyAdapter>(
  trial: Trial<Adapter>,
  write: (name: string) => Promise<unknown>,
): Promise<Record<string, Fate>> {
  const fates: Record<string, Fate> = {};
  let started = 0;
  const keepWriting = async (): Promise<void> => {
    while (started < 120) {
      const index = started++;
      const disconnected = index === 40 && nextTurn().then(() => trial.disconnect());
      [fates[`w${index}`]] = await Promise.all([fateOf(write(`w${index}`)), disconnected]);
    }
  };
  await Promise.all(Array.from({ length: 8 }, keepWriting));
  return fates;
}

/**
 * Loses the reply to the first request of a write, then to the second request of another, and so on until a write
 * ends untouched. One of them is the request that commits, whatever the protocol. Gives the fate of each by name.
 */
export async function writeLosingEachReply<Adapter extends AnyAdapter>(
  trial: Trial<Adapter>,
  adapter: Adapter,
  write: (name: string) => Promise<unknown>,
): Promise<Record<string, Fate>> {
  const proxy = trial.proxyOf(adapter);
  const fates: Record<string, Fate> = {};
  let warmUps = 0;
  for (let spared = 0; spared < MOST_REQUESTS; spared++) {
    // The write under test then makes only its own requests, and none to connect.
    await trial.eventually(() => write(`warm-up${warmUps++}`));
    let requests = 0;
    proxy.cutReply(() => ++requests > spared);
    fates[`w${spared}`] = await trial.inTime("A write whose reply was lost", fateOf(write(`w${spared}`)));
    proxy.cutReply(() => false);
    if (requests <= spared) break;
  }
  expect(Object.keys(fates).length, "writes made; one means that `open` does not use `address`").toBeGreaterThan(1);
  return fates;
}

/** Makes the calls while the adapter's link is stalled, and expects each to end. Their requests arrive afterwards. */
export async function callWhileStalled<Adapter extends AnyAdapter, Name extends string>(
  trial: Trial<Adapter>,
  adapter: Adapter,
  calls: Record<Name, () => Promise<unknown> | undefined>,
): Promise<Record<Name, Fate>> {
  const resume = trial.proxyOf(adapter).stall();
  const fates = {} as Record<Name, Fate>;
  const ended = (Object.keys(calls) as Name[]).map(async (name) => {
    fates[name] = await trial.inTime(`On a stalled link, ${name}`, fateOf(Promise.resolve(calls[name]())));
  });
  await Promise.all(ended).finally(resume);
  return fates;
}
