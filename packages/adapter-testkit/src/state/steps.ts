import { randomUUID } from "node:crypto";
import type {
  Commit,
  Entry,
  JsonText,
  Key,
  StateAdapter,
  Transactional,
  UpdateOptions,
  UpdateResult,
} from "@iii-ts/core";
import { LIMITS } from "@iii-ts/core/protocol";
import { expect } from "vitest";
import type { Case } from "../case.ts";
import { AMPLE_BYTES, idsOf, QUEUE, WHOLE_PAGE } from "../queue/jobs.ts";
import type { Trial } from "../trial.ts";

export type StateCase = Case<StateAdapter>;

export const SCOPE = "s";
export const STRICT: UpdateOptions = { skipFailed: false, maxValueBytes: LIMITS.valueBytes };

export function stateCase(name: string, run: StateCase["run"]): StateCase {
  return { name, needs: [], run };
}

export function transactionalCase(
  name: string,
  run: (store: Transactional, state: StateAdapter, trial: Trial<StateAdapter>) => Promise<void>,
): StateCase {
  return { name, needs: ["transactional"], run: (state, trial) => run(storeOf(state), state, trial) };
}

export function storeOf(state: StateAdapter): Transactional {
  return state.transactional as Transactional;
}

export function increment(state: StateAdapter): Promise<UpdateResult> {
  return state.update(SCOPE, "counter", [{ type: "increment", path: "n", by: 1 }], STRICT);
}

export function countIn(value: JsonText | undefined): number {
  return value === undefined ? 0 : JSON.parse(value).n;
}

/** Each of many increments at once, spread over these adapters, has to see a count of its own. */
export async function expectAtomicIncrements(states: readonly StateAdapter[]): Promise<void> {
  const results = await Promise.all(states.flatMap((state) => Array.from({ length: 50 }, () => increment(state))));
  const counts = results.map(({ after }) => countIn(after)).sort((left, right) => left - right);
  expect(counts, "the counts that the increments made").toEqual(results.map((_, index) => index + 1));
  for (const state of states) expect(countIn(await state.get(SCOPE, "counter"))).toBe(results.length);
}

export async function keysIn(state: StateAdapter, scope: string, prefix = ""): Promise<string[]> {
  const keys: string[] = [];
  for await (const { key } of state.list(scope, prefix)) keys.push(key);
  return keys;
}

export async function setAll(state: StateAdapter, keys: readonly string[]): Promise<void> {
  await Promise.all(keys.map((key) => state.set(SCOPE, key, "1")));
}

export function at(key: string): Key {
  return { scope: SCOPE, key };
}

export function put(key: string, value: JsonText, expiresAt?: number): Key & { entry: Entry } {
  return { ...at(key), entry: { value, version: randomUUID(), ...(expiresAt === undefined ? {} : { expiresAt }) } };
}

export function commit(parts: Partial<Commit>): Commit {
  return { checks: [], writes: [], jobs: [], ...parts };
}

/** Writes the key only if it is missing. */
export function create(key: string, parts: Partial<Commit> = {}): Commit {
  return commit({ checks: [{ ...at(key), version: null }], writes: [put(key, "1")], ...parts });
}

/**
 * Of two commits that each write the key that the other checks, only one may hold. A store that locks only the keys
 * that it writes lets both, and so does one that cannot lock a missing key.
 */
export async function expectExclusiveChecks(left: Transactional, right: Transactional): Promise<void> {
  for (let round = 0; round < 40; round++) {
    const [a, b] = [put(`a${round}`, "1"), put(`b${round}`, "1")];
    const exists = round % 2 === 0;
    if (exists) await write(left, a, b);
    const crossing = (checked: typeof a, { key }: Key): Commit[] => [
      commit({
        checks: [{ ...at(checked.key), version: exists ? checked.entry.version : null }],
        writes: [put(key, "2")],
      }),
    ];
    const held = await Promise.all([left.commit(crossing(a, b)), right.commit(crossing(b, a))]);
    expect(held.flat().sort(), `two commits that exclude each other, on ${exists ? "stored" : "missing"} keys`).toEqual(
      [false, true],
    );
  }
}

export async function write(store: Transactional, ...writes: Commit["writes"]): Promise<void> {
  expect(await store.commit([commit({ writes })])).toEqual([true]);
}

export async function read(store: Transactional, ...keys: string[]): Promise<(Entry | undefined)[]> {
  return (await store.read(keys.map(at), AMPLE_BYTES)).entries;
}

export async function waitingInOutbox(store: Transactional): Promise<string[]> {
  return idsOf((await store.outbox.control.list(QUEUE, "waiting", WHOLE_PAGE)).items).sort();
}
