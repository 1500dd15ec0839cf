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
import { type Case, has } from "../case.ts";
import { AMPLE_BYTES, idsOf, QUEUE, WHOLE_PAGE } from "../queue/jobs.ts";
import type { Trial } from "../trial.ts";

export type StateCase = Case<StateAdapter>;

export const SCOPE = "s";
export const STRICT: UpdateOptions = { skipFailed: false, maxValueBytes: LIMITS.valueBytes };

export function stateCase(name: string, run: StateCase["run"]): StateCase {
  return { name, run };
}

export function transactionalCase(
  name: string,
  run: (store: Transactional, state: StateAdapter, trial: Trial<StateAdapter>) => Promise<void>,
): StateCase {
  return { name, needs: [has("transactional")], run: (state, trial) => run(storeOf(state), state, trial) };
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

export async function write(store: Transactional, ...writes: Commit["writes"]): Promise<void> {
  expect(await store.commit([commit({ writes })])).toEqual([true]);
}

export async function read(store: Transactional, ...keys: string[]): Promise<(Entry | undefined)[]> {
  return (await store.read(keys.map(at), AMPLE_BYTES)).entries;
}

export async function waitingInOutbox(store: Transactional): Promise<string[]> {
  return idsOf((await store.outbox.control.list(QUEUE, "waiting", WHOLE_PAGE)).items).sort();
}
