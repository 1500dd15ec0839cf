import { randomUUID } from "node:crypto";
import { type CallContext, type Engine, EngineError, type Trigger, type TriggerEnd } from "@iii-ts/core";
import { codeOf, messageOf, stringifyJson } from "@iii-ts/core/protocol";
import { logFailure } from "@iii-ts/core/worker";
import { type IIIClient, registerWorker } from "@iii-ts/sdk";
import type { StreamWorkerConfig } from "./config.ts";
import { type Address, type Change, groupIdOf } from "./events.ts";
import type { Handlers } from "./handlers.ts";
import { type Operation, parseStreamTrigger, type Request } from "./requests.ts";
import type { Follower, Following, Snapshot, Streams } from "./streams.ts";

const MOST_HOPS = 8;

type Registration = { unregister(): void };

interface Frame {
  timestamp: number;
  streamName: string;
  groupId: string;
  id: string | null;
  event: { type: Change["type"]; data?: unknown; event?: unknown };
}

/** The streams of another engine, which this one uses as one of its workers. */
export class BridgedStreams implements Streams {
  readonly #engine: Engine;
  readonly #handlers: Handlers;
  readonly #config: StreamWorkerConfig;
  readonly #listenerId = `stream-bridge::${randomUUID()}`;
  readonly #groups = new Map<string, { followers: Set<Follower>; trigger: Registration }>();
  /** By function and config. One whose worker is away stays, so that its events collect on the other engine. */
  readonly #triggers = new Map<string, { holders: Set<Trigger>; functionIds: string[]; trigger: Registration }>();
  /** The functions of those triggers, while a worker here has them. */
  readonly #functions = new Map<string, Registration>();
  #client: IIIClient | undefined;

  constructor(engine: Engine, handlers: Handlers, config: StreamWorkerConfig) {
    this.#engine = engine;
    this.#handlers = handlers;
    this.#config = config;
    engine.functions.changes.add(() => this.#offerFunctions());
  }

  async run(operation: Operation, request: Request<Operation>, context: CallContext): Promise<unknown> {
    const override = "stream_name" in request && this.#handlers.overrideOf(operation, request.stream_name);
    if (override && this.#handlers.isOnline(override)) {
      throw new EngineError(
        "UNSUPPORTED",
        `Register ${override} on the engine that keeps the streams, not on a bridge.`,
      );
    }
    const hops = Number(Object(context.metadata).stream_hops ?? 0) + 1;
    if (hops > MOST_HOPS) throw new EngineError("UNSUPPORTED", "The streams' bridge_url leads round in a loop.");
    return context.inOrder("key-read", () => this.#call(operation, request, hops));
  }

  follow(address: Address, follower: Follower): Following {
    const id = groupIdOf(address);
    const { stream: stream_name, group: group_id } = address;
    const config = { stream_name, group_id, delivery: "broadcast", queue_config: { type: "fifo" } };
    const group = this.#groups.get(id) ?? {
      followers: new Set(),
      trigger: this.#remote.registerTrigger({ type: "stream", function_id: this.#listenerId, config }),
    };
    this.#groups.set(id, group);
    group.followers.add(follower);
    const stop = (): void => {
      if (!group.followers.delete(follower) || group.followers.size > 0) return;
      this.#groups.delete(id);
      group.trigger.unregister();
    };
    return { snapshot: () => this.#snapshot(address), stop };
  }

  register(trigger: Trigger): void {
    const { function_id, config, metadata } = trigger;
    const { conditionId } = parseStreamTrigger(this.#engine, trigger);
    const id = stringifyJson([function_id, config]);
    const held = this.#triggers.get(id) ?? {
      holders: new Set(),
      functionIds: [function_id, conditionId ?? function_id],
      trigger: this.#remote.registerTrigger({ type: "stream", function_id, config, metadata: metadata as undefined }),
    };
    this.#triggers.set(id, held);
    held.holders.add(trigger);
    this.#offerFunctions();
  }

  unregister(trigger: Trigger, end: TriggerEnd): void {
    const id = stringifyJson([trigger.function_id, trigger.config]);
    const held = this.#triggers.get(id);
    if (!held?.holders.delete(trigger) || held.holders.size > 0 || end === "disconnected") return;
    this.#triggers.delete(id);
    held.trigger.unregister();
    this.#offerFunctions();
  }

  async stop(): Promise<void> {
    await this.#client?.shutdown();
  }

  get #remote(): IIIClient {
    this.#client ??= this.#connect();
    return this.#client;
  }

  #connect(): IIIClient {
    const client = registerWorker(this.#config.bridge_url, {
      workerName: "iii-stream-bridge",
      // Never the default, III_TOKEN, which is this engine's own secret.
      token: this.#config.bridge_token ?? "",
      invocationTimeoutMs: 10_000,
      shutdownTimeoutMs: 500,
      onError: logFailure(this.#engine.log, "The streams' bridge has a problem"),
    });
    client.registerFunction({ id: this.#listenerId, metadata: { internal: true } }, (frame) => this.#accept(frame));
    client.on("disconnected", () => {
      for (const { followers } of this.#groups.values()) for (const follower of followers) follower.onGap();
    });
    return client;
  }

  #call(operation: Operation, payload: object, hops = 1): Promise<unknown> {
    const request = { function_id: `stream::${operation}`, payload, metadata: { stream_hops: hops } };
    return this.#remote.trigger(request).catch((cause) => {
      const code = codeOf(cause) ?? "OUTCOME_UNKNOWN";
      throw new EngineError(code, messageOf(cause).replace(`${code}: `, ""), { cause });
    });
  }

  #accept({ timestamp, streamName: stream, groupId: group, id, event: { type, data, event } }: Frame): void {
    const change = { stream, group, item: id ?? undefined, type, data: stringifyJson(event ?? data ?? null) };
    const stamped = { ...change, stamp: timestamp * 1000 };
    for (const follower of this.#groups.get(groupIdOf(change))?.followers ?? []) follower.onEvent(stamped);
  }

  async #snapshot({ stream: stream_name, group: group_id, item }: Address): Promise<Snapshot> {
    // A get is answered only once the triggers that were sent before it have taken effect.
    const value = await this.#call("get", { stream_name, group_id, item_id: item ?? "" });
    const data = item === undefined ? await this.#call("list", { stream_name, group_id }) : value;
    return { stamp: Date.now() * 1000, data: stringifyJson(data ?? null) };
  }

  #offerFunctions(): void {
    const engine = this.#engine;
    const needed = [...this.#triggers.values()].flatMap(({ functionIds }) => functionIds);
    const offered = new Set(needed.filter((id) => engine.functions.available.has(id)));
    for (const [id, registration] of this.#functions) {
      if (!offered.has(id) && this.#functions.delete(id)) registration.unregister();
    }
    for (const id of offered) {
      if (this.#functions.has(id)) continue;
      const forward = (payload: unknown, metadata: unknown): Promise<unknown> => engine.call(id, payload, { metadata });
      this.#functions.set(id, this.#remote.registerFunction(id, forward));
    }
  }
}
