import type { IncomingMessage } from "node:http";
import type { Engine } from "@iii-ts/core";
import { codeOf, isJsonObject, messageOf } from "@iii-ts/core/protocol";
import { logFailure, warningsOf } from "@iii-ts/core/worker";
import { ask, type Handlers, howToForget } from "../handlers.ts";

/** `unavailable` refuses too, but trying again may help. */
export type Verdict = "admitted" | "refused" | "unavailable";

/** What join and leave handlers are called with. */
export interface Membership {
  subscription_id: string;
  stream_name: string;
  group_id: string;
  id: string | null;
  context: unknown;
}

const UNANSWERED = new Set(["function_not_found", "invocation_stopped", "OVERLOADED", "TIMEOUT"]);

function describe({ url = "/", headers, socket }: IncomingMessage): object {
  const { pathname, searchParams } = new URL(url, "ws://engine");
  return {
    headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, String(value)])),
    path: pathname,
    query_params: Object.fromEntries([...searchParams.keys()].map((name) => [name, searchParams.getAll(name)])),
    addr: `${socket.remoteFamily === "IPv6" ? `[${socket.remoteAddress}]` : socket.remoteAddress}:${socket.remotePort}`,
  };
}

function isApproval(answer: unknown): answer is { context?: unknown } {
  return isJsonObject(answer) && !answer.unauthorized;
}

/** Asks the application who may connect and join. Only a clear yes lets anyone in. */
export class Gate {
  readonly #engine: Engine;
  readonly #handlers: Handlers;
  readonly #authFunction: string | undefined;

  constructor(engine: Engine, handlers: Handlers, authFunction: string | undefined) {
    this.#engine = engine;
    this.#handlers = handlers;
    this.#authFunction = authFunction;
  }

  async authenticate(request: IncomingMessage): Promise<{ verdict: Verdict; context?: unknown }> {
    if (this.#authFunction === undefined) return { verdict: "admitted" };
    try {
      const answer = await ask(this.#engine, this.#authFunction, describe(request));
      return isApproval(answer) ? { verdict: "admitted", context: answer.context } : { verdict: "refused" };
    } catch (error) {
      return { verdict: this.#verdictOn(error, this.#authFunction, "Start the worker of the auth_function.") };
    }
  }

  /** The join handlers that are not among `approvers`. */
  unasked(approvers: ReadonlySet<string>): string[] {
    return this.#handlers.of("stream:join").filter((id) => !approvers.has(id));
  }

  /** Adds each handler that agrees to `approvers`. Rejects if the store cannot say which handlers there are. */
  async admit(membership: Membership, approvers: Set<string>): Promise<Verdict> {
    await this.#handlers.refresh();
    for (const functionId of this.unasked(approvers)) {
      try {
        // A handler that only keeps track of who is there returns nothing.
        if (!isApproval((await ask(this.#engine, functionId, membership)) ?? {})) return "refused";
        approvers.add(functionId);
      } catch (error) {
        return this.#verdictOn(error, functionId, howToForget(functionId));
      }
    }
    return "admitted";
  }

  /** Never rejects. A handler that is offline misses it. */
  async leave(membership: Membership): Promise<void> {
    const calls = this.#handlers
      .of("stream:leave")
      .filter((id) => this.#handlers.isOnline(id))
      .map((id) =>
        ask(this.#engine, id, membership).catch(
          logFailure(this.#engine.log, "A stream's leave handler failed", { function_id: id }),
        ),
      );
    await Promise.all(calls);
  }

  #verdictOn(error: unknown, function_id: string, remedy: string): Verdict {
    const code = codeOf(error) ?? "";
    const fields = { function_id, error: code === "function_not_found" ? remedy : messageOf(error) };
    const isUnanswered = UNANSWERED.has(code);
    const cause = isUnanswered ? "did not answer" : "threw";
    warningsOf(this.#engine.log)(fields, `A stream's client was refused, because a function that decides it ${cause}`);
    return isUnanswered ? "unavailable" : "refused";
  }
}
