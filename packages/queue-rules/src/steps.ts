import type { Eventually } from "./row-store.ts";

/** A generator that yields at each call of the store, so that the same code serves synchronous and asynchronous stores. */
export type Steps<T> = Generator<unknown, T, unknown>;

/** `yield* wait(x)` is to `Steps` what `await x` is to an async function. */
export function* wait<T>(value: Eventually<T>): Steps<T> {
  return value instanceof Promise ? ((yield value) as T) : value;
}

/** Gives a promise only if the store gave one. */
export function run<T>(steps: Steps<T>, answer?: unknown): Eventually<T> {
  const step = steps.next(answer);
  return step.done ? step.value : (step.value as Promise<unknown>).then((value) => run(steps, value));
}
