import type { Operation } from "../../operations/operation.ts";
import type { OPERATIONS } from "../../operations/operations.ts";
import { currentPass, isLocked } from "./pass.ts";
import { type Failure, post } from "./post.ts";

type Operations = typeof OPERATIONS;
export type Name = keyof Operations;
export type RequestOf<N extends Name> = Operations[N] extends Operation<infer Request, unknown> ? Request : never;
export type ResultOf<N extends Name> = Awaited<ReturnType<Operations[N]["answer"]>>;

/** Rejects with a `Failure`. Every answer also tells whether the visitor is still let in. */
export async function call<N extends Name>(name: N, request: RequestOf<N>, signal?: AbortSignal): Promise<ResultOf<N>> {
  const pass = currentPass();
  const learn = (isRefused: boolean): void => {
    // An answer to an earlier pass says nothing about the present one.
    if (pass === currentPass()) isLocked.value = isRefused;
  };
  try {
    const result = await post<ResultOf<N>>(name, request, { "Console-Pass": pass }, signal);
    learn(false);
    return result;
  } catch (error) {
    if ((error as Failure).code === "TOKEN_MISSING") learn(true);
    throw error;
  }
}
