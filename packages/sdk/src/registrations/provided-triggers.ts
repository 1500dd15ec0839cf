import { encodeFrame, type TriggerDetails, toErrorBody } from "@iii-ts/protocol";
import type { Connection } from "../connection/connection.ts";
import type { Reporter } from "../reporter.ts";
import type { TriggerConfig, TriggerHandler } from "./types.ts";

const LONGEST_REFUSAL = 4096;

/** The triggers that the engine has handed to this program, as the provider of their type. */
export class ProvidedTriggers {
  readonly handlers = new Map<string, TriggerHandler<unknown>>();
  readonly #reporter: Reporter;
  /** By trigger id: the connection that it came by last, and the step that unregisters it. */
  readonly #bound = new Map<string, { connection: Connection; unregister(): Promise<void> }>();
  /** By trigger id: its latest step. The steps of one trigger never overlap. */
  readonly #lastSteps = new Map<string, Promise<void>>();

  constructor(reporter: Reporter) {
    this.#reporter = reporter;
  }

  bind(connection: Connection, { id, trigger_type, function_id, config, metadata }: TriggerDetails): void {
    const handler = this.handlers.get(trigger_type);
    // The type was just withdrawn. A refusal would delete a trigger that should wait for the next provider.
    if (!handler) return;
    const trigger: TriggerConfig<unknown> = { id, function_id, config, metadata: metadata as Record<string, unknown> };
    let refusal: { code: string; message: string } | undefined;
    const unregister = async (): Promise<void> => {
      if (!refusal) await handler.unregisterTrigger(trigger);
    };
    this.unbind(id);
    this.#bound.set(id, { connection, unregister });
    this.#inTurn(id, async () => {
      try {
        await handler.registerTrigger(trigger);
      } catch (thrown) {
        const message = toErrorBody(thrown).message.slice(0, LONGEST_REFUSAL);
        refusal = { code: "trigger_registration_failed", message };
      }
      if (this.#bound.get(id)?.unregister !== unregister) return;
      if (refusal) this.#bound.delete(id);
      const type = "triggerregistrationresult";
      connection.send(encodeFrame({ type, id, trigger_type, function_id, error: refusal }));
    });
  }

  /** With `connection`, only if it came by that one: it may have moved to the next engine along with this client. */
  unbind(id: string, connection?: Connection): void {
    const bound = this.#bound.get(id);
    if (!bound || (connection && connection !== bound.connection)) return;
    this.#bound.delete(id);
    this.#inTurn(id, bound.unregister);
  }

  /** The engine does not tell a returning provider which triggers went meanwhile, so none outlives its connection. */
  async unbindAll(connection?: Connection): Promise<void> {
    for (const id of this.#bound.keys()) this.unbind(id, connection);
    await Promise.all(this.#lastSteps.values());
  }

  #inTurn(id: string, step: () => Promise<void>): void {
    const run = (): Promise<void> => this.#reporter.guard(step);
    const last: Promise<void> = (this.#lastSteps.get(id)?.then(run) ?? run()).then(() => {
      if (this.#lastSteps.get(id) === last) this.#lastSteps.delete(id);
    });
    this.#lastSteps.set(id, last);
  }
}
