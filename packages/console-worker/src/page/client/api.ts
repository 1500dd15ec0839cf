import type { Operation } from "../../operations/operation.ts";
import type { OPERATIONS } from "../../operations/operations.ts";

type Operations = typeof OPERATIONS;
export type Name = keyof Operations;
export type RequestOf<N extends Name> = Operations[N] extends Operation<infer Request, unknown> ? Request : never;
export type ResultOf<N extends Name> = Awaited<ReturnType<Operations[N]["answer"]>>;

export class Failure extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

const PASS = "iii-console-pass";

async function post<Result>(name: string, request: unknown, init: RequestInit): Promise<Result> {
  const reply: { result: Result; error?: { code: string; message: string } } = await fetch(`api/${name}`, {
    ...init,
    method: "POST",
    headers: { ...init.headers, "Content-Type": "application/json" },
    body: JSON.stringify(request),
  })
    .then((response) => response.json())
    .catch(() => {
      throw new Failure("UNREACHABLE", "The engine did not answer.");
    });
  if (reply.error) throw new Failure(reply.error.code, reply.error.message);
  return reply.result;
}

/** Rejects with a `Failure`. */
export function call<N extends Name>(name: N, request: RequestOf<N>, signal?: AbortSignal): Promise<ResultOf<N>> {
  return post(name, request, { headers: { "Console-Pass": localStorage.getItem(PASS) ?? "" }, signal });
}

/** Trades the token for a pass. The token itself is sent once and kept nowhere. */
export async function signIn(token: string): Promise<void> {
  // No token has other characters, and a header could not carry them.
  const sendable = token.trim().replace(/[^!-~]/g, " ");
  localStorage.setItem(PASS, await post("pass", {}, { headers: { Authorization: `Bearer ${sendable}` } }));
}

export function isSignedIn(): boolean {
  return localStorage.getItem(PASS) !== null;
}

export function signOut(): void {
  localStorage.removeItem(PASS);
  location.reload();
}
