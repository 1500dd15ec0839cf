import {
  type CallContext,
  type Engine,
  EngineError,
  type JsonText,
  outcomeUnknown,
  type TraceContext,
  type Trigger,
  z,
} from "@iii-ts/core";
import { checkName, encodeValue, ignore, LIMITS, messageOf, rawJson } from "@iii-ts/core/protocol";
import { functionNotFound, logFailure, type Peer, parseRequest, peerElsewhere, warningsOf } from "@iii-ts/core/worker";
import { type Deployment, deploymentOf } from "@iii-ts/deployment";
import { Readers } from "./readers.ts";

const subscription = z.object({ topic: z.string() });
const message = subscription.extend({ data: z.unknown() });

const channelOf = (topic: string): string => `topic/${topic}`;
/** Carries nothing. Listening on it shows that an engine has the trigger. */
const markerOf = ({ id }: Trigger): string => `subscriber/${id}`;

/** Gives each message to every trigger of its topic, on this engine and the others. */
export class Topics {
  readonly #engine: Engine;
  readonly #deployment: Deployment;
  readonly #readers = new Readers();
  readonly #subscribers = new Map<string, Set<Trigger>>();

  constructor(engine: Engine) {
    this.#engine = engine;
    this.#deployment = deploymentOf(engine);
  }

  async subscribe(trigger: Trigger): Promise<void> {
    const { topic } = parseRequest(subscription, trigger.config);
    checkName("topic", topic);
    this.#subscribers.set(topic, (this.#subscribers.get(topic) ?? new Set()).add(trigger));
    const { broadcasts } = this.#deployment;
    await Promise.all([
      broadcasts.listen(channelOf(topic), ([data = "null", trace = "{}"]) => {
        this.#deliver(topic, data, JSON.parse(trace));
      }),
      broadcasts.listen(markerOf(trigger), ignore),
    ]);
  }

  unsubscribe(trigger: Trigger): void {
    const topic: string = Object(trigger.config).topic;
    const subscribers = this.#subscribers.get(topic);
    if (!subscribers?.delete(trigger)) return;
    this.#deployment.broadcasts.unlisten(markerOf(trigger));
    if (subscribers.size > 0) return;
    this.#subscribers.delete(topic);
    this.#deployment.broadcasts.unlisten(channelOf(topic));
  }

  async publish(payload: unknown, { inOrder, trace }: CallContext): Promise<void> {
    const { topic, data } = parseRequest(message, payload);
    if (topic === "") throw new EngineError("topic_not_set", "The topic is empty. Name one.");
    checkName("topic", topic);
    const text = encodeValue(data, LIMITS.valueBytes, "the limit");
    await inOrder("job-send", async () => {
      const sent = this.#sendElsewhere(topic, text, trace);
      const delivered = async (): Promise<unknown> => Promise.all(this.#deliver(topic, text, trace));
      await Promise.all([sent, delivered()]);
    }).catch((error) => {
      const problem = `The message may have reached only some subscribers. ${messageOf(error)}`;
      throw new EngineError("PUBLISH_ERROR", problem, { cause: error, reason: "OUTCOME_UNKNOWN" });
    });
  }

  async #sendElsewhere(topic: string, data: JsonText, trace: TraceContext): Promise<void> {
    const { broadcasts, carriesMessages, others } = this.#deployment;
    if (carriesMessages) return broadcasts.send(channelOf(topic), [data, JSON.stringify(trace)]);
    if (others.length > 0) throw outcomeUnknown("The state adapter carries no messages to the other engines.");
  }

  /** Gives the pauses that the publisher should make. If a worker is too far behind, it serves the rest and throws. */
  #deliver(topic: string, data: JsonText, trace: TraceContext): unknown[] {
    const { local, log } = this.#engine;
    const pauses: unknown[] = [];
    let skipped: string | undefined;
    for (const trigger of this.#subscribers.get(topic) ?? []) {
      const { function_id: functionId, metadata } = trigger;
      const peer = this.#executorOf(trigger);
      if (!peer) continue;
      if (!this.#readers.admit(peer, data.length)) {
        skipped = functionId;
        warningsOf(log)({ topic, function_id: functionId }, "A subscriber is too far behind, and misses messages");
        continue;
      }
      peer
        .invoke({ functionId, payload: rawJson(data), context: local.context(trace, metadata), isVoid: true })
        .result.catch(this.#logFailure(trigger));
      pauses.push(this.#readers.pauseFor(peer));
    }
    if (skipped === undefined) return pauses;
    throw new Error(`The worker of ${skipped} is too far behind. For slow work, use iii::durable::publish.`);
  }

  /** The trigger's own worker, so that every replica gets its copy. */
  #executorOf(trigger: Trigger): Peer | undefined {
    const engine = this.#engine;
    const { owner, function_id: functionId } = trigger;
    // A worker that is moving on is connected to both engines for a while.
    const hasMoved = engine.lifecycle.isShuttingDown && this.#deployment.broadcasts.isHeard(markerOf(trigger));
    if (hasMoved || owner.status !== "live") return undefined;
    if (engine.functions.find(functionId)?.replicas.includes(owner)) return owner;
    const other = engine.functions.choose(functionId) ?? peerElsewhere(engine, functionId);
    if (!other) this.#logFailure(trigger)(functionNotFound(engine, functionId));
    return other;
  }

  #logFailure({ function_id }: Trigger): (error: unknown) => void {
    return logFailure(this.#engine.log, "A subscriber failed, and the message is not sent again", { function_id });
  }
}
