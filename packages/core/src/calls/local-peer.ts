import { randomUUID } from "node:crypto";
import { ignore, type TraceContext, toValue } from "@iii-ts/protocol";
import { CallOrder } from "./call-order.ts";
import type { CallContext, Invocation, Peer, RunningCall } from "./peer.ts";

// biome-ignore lint/suspicious/noExplicitAny: a handler states its own payload type, or reads fields without one.
export type FunctionHandler<Payload = any> = (payload: Payload, context: CallContext) => unknown;

/** The engine's own process: it runs the built-in functions, and is the caller behind `engine.call`. */
export class LocalPeer implements Peer {
  readonly id: string = randomUUID();
  readonly status = "live";
  readonly isInDoubt = false;
  readonly isBlocked = false;
  readonly handlers = new Map<string, FunctionHandler>();
  /** For some functions, the field of the request that the handler also takes as `RawJson`. */
  readonly rawFields = new Map<string, string | undefined>();
  readonly congestion = (): undefined => undefined;
  readonly onGone = (): (() => void) => ignore;
  readonly probe = ignore;
  readonly disconnect = ignore;
  load = 0;
  readonly #order = new CallOrder();

  context(trace: TraceContext, metadata: unknown): CallContext {
    return { caller: this, trace, metadata, inOrder: (kind, start, jobs) => this.#order.run(kind, start, jobs) };
  }

  invoke({ functionId, payload, context }: Invocation): RunningCall {
    let cancel: RunningCall["cancel"] = ignore;
    const result = new Promise<unknown>((resolve, reject) => {
      cancel = reject;
      const handler = this.handlers.get(functionId) as FunctionHandler;
      const outcome = Promise.resolve(handler(toValue(payload, this.rawFields.get(functionId)), context));
      this.load++;
      outcome.then(
        (value) => {
          this.load--;
          resolve(value);
        },
        (error: unknown) => {
          this.load--;
          reject(error);
        },
      );
    });
    return { result, cancel };
  }
}
