import { type Engine, EngineError, type JsonObject, type Trigger, type TriggerType, z } from "@iii-ts/core";
import {
  abridge,
  type Deferred,
  deferred,
  fromErrorBody,
  messageOf,
  stringifyJson,
  type TriggerDetails,
  type TriggerTypeDetails,
} from "@iii-ts/core/protocol";
import { type CallOrder, optional, parseFrame, watchForProvider } from "@iii-ts/core/worker";
import { currentTrigger } from "./old-names.ts";
import type { RemotePeer } from "./remote-peer.ts";

const anything = optional(z.unknown());
const id = z.string().min(1).max(1024);
const description = optional(z.string());
const identified = z.object({ id });
const functionFrame = z.object({
  id,
  description,
  request_format: anything,
  response_format: anything,
  metadata: anything,
  invocation: anything,
});
const triggerTypeFrame = z.object({ id, description, trigger_request_format: anything, call_request_format: anything });
const triggerFrame = z.object({ id, trigger_type: id, function_id: id, config: anything, metadata: anything });

const idOf = (frame: JsonObject): string => parseFrame(identified, frame).id;

function detailsOf({ id, trigger_type, function_id, config, metadata }: Trigger): TriggerDetails {
  return { id, trigger_type, function_id, config, metadata };
}

/** The functions, triggers and trigger types that one worker registers. */
export class Registrations {
  readonly #engine: Engine;
  readonly #peer: RemotePeer;
  readonly #order: CallOrder;
  /** Triggers forwarded to this worker as their provider, by id, until it answers. */
  readonly #unanswered = new Map<string, Deferred<void>>();

  constructor(engine: Engine, peer: RemotePeer, order: CallOrder) {
    this.#engine = engine;
    this.#peer = peer;
    this.#order = order;
  }

  /** Throws on a frame that it refuses. */
  apply(frame: JsonObject): unknown {
    const { functions, triggers } = this.#engine;
    switch (frame.type) {
      case "registerfunction":
        return this.#addFunction(frame);
      case "unregisterfunction":
        return functions.remove(idOf(frame), this.#peer);
      case "registertrigger":
        return this.#addTrigger(frame);
      case "unregistertrigger":
        return triggers.remove(idOf(frame), this.#peer, "unregistered");
      case "registertriggertype":
        return triggers.provide({ type: this.#forwardingType(parseFrame(triggerTypeFrame, frame)), peer: this.#peer });
      case "unregistertriggertype":
        return triggers.withdraw(idOf(frame), this.#peer);
      case "triggerregistrationresult":
        return this.#acceptAnswer(idOf(frame), frame.error);
      default:
        throw new EngineError(
          "deserialization_error",
          `Unknown message type ${stringifyJson(frame.type).slice(0, 64)}.`,
        );
    }
  }

  #addFunction(frame: JsonObject): void {
    const { id, invocation, ...details } = parseFrame(functionFrame, frame);
    if (invocation) {
      throw new EngineError(
        "UNSUPPORTED",
        `${JSON.stringify(id)} is backed by a URL, which this engine does not call. Register a handler that does.`,
      );
    }
    if (!this.#peer.isClosed) this.#engine.functions.add(id, this.#peer, details);
  }

  #addTrigger(frame: JsonObject): void {
    const { config = {}, ...sent } = parseFrame(triggerFrame, frame);
    const trigger = currentTrigger(this.#engine, { ...sent, config });
    const { id, trigger_type, function_id } = sent;
    const answer = { type: "triggerregistrationresult", id, trigger_type, function_id } as const;
    const report = (code: string, message: string): void =>
      this.#peer.send({ ...answer, error: abridge({ code, message }) });
    const { triggers } = this.#engine;
    const registration = triggers.add(trigger, this.#peer, (refusal) =>
      report("trigger_registration_failed", messageOf(refusal)),
    );
    const provider = triggers.providerOf(trigger.trigger_type);
    // A worker that provides a type may itself write before it answers.
    if (provider?.builtInWorker) this.#order.expect(registration);
    watchForProvider(this.#engine, trigger, this.#peer, (message) => report("trigger_type_not_found", message));
  }

  #acceptAnswer(id: string, error?: unknown): void {
    const answer = this.#unanswered.get(id);
    this.#unanswered.delete(id);
    if (error) answer?.reject(fromErrorBody(error));
    else answer?.resolve();
  }

  #forwardingType(details: TriggerTypeDetails): TriggerType {
    return {
      ...details,
      register: (trigger) => {
        const answer = deferred();
        this.#peer.send({ type: "registertrigger", ...detailsOf(trigger) });
        this.#unanswered.set(trigger.id, answer);
        return answer.promise;
      },
      unregister: (trigger) => {
        this.#acceptAnswer(trigger.id);
        this.#peer.send({ type: "unregistertrigger", ...detailsOf(trigger) });
      },
    };
  }
}
