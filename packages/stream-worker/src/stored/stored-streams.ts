import { randomUUID } from "node:crypto";
import {
  type CallContext,
  compareKeys,
  type Engine,
  EngineError,
  type Key,
  type TraceContext,
  type Trigger,
  type TriggerEnd,
  type UpdateResult,
} from "@iii-ts/core";
import { encodeValue, isRefusal, rawJson, stringifyJson } from "@iii-ts/core/protocol";
import { applyWrite, isUpdateStored, type Write } from "@iii-ts/core/worker";
import { encodeHeaders, subscriptionFor } from "@iii-ts/jobs";
import {
  changeFields,
  checkOpValues,
  type Draft,
  STREAM_STORE,
  STREAM_TOPIC_PREFIX,
  type StreamShard,
  type StreamStore,
  scopeOfStream,
  streamItemKey,
  streamOfScope,
} from "@iii-ts/store";
import { type Address, type Change, frameOf } from "../events.ts";
import { ask, type Handlers } from "../handlers.ts";
import { addressOf, type Operation, parseStreamTrigger, type Request } from "../requests.ts";
import type { Follower, Following, Snapshot, Streams } from "../streams.ts";
import type { Feed, LinkedEvent } from "./feed.ts";
import { Feeds } from "./feeds.ts";
import { advanceHead, headKey, readHead } from "./heads.ts";
import { filterOf, listOf, readGroups, readItems } from "./items.ts";
import { changeIn, explainAbsence } from "./overrides.ts";

type AnyRequest = Request<"list_groups"> & Partial<Request<"set"> & Request<"update"> & Request<"send">>;

function keyOf({ stream, group, item = "" }: Address): Key {
  return streamItemKey(stream, group, item);
}

function changeOf(address: Address, write: Write, result: UpdateResult): Change | undefined {
  const { before, after } = result;
  if (write.type === "update" && !isUpdateStored(result, write.options)) return undefined;
  if (after !== undefined) return { ...address, type: before === undefined ? "create" : "update", data: after };
  return before === undefined ? undefined : { ...address, type: "delete", data: before };
}

/** Streams that are kept with state. A write, its place in the group's order and its triggers' jobs commit together. */
export class StoredStreams implements Streams {
  readonly #engine: Engine;
  readonly #handlers: Handlers;
  readonly #feeds: Feeds;

  constructor(engine: Engine, handlers: Handlers) {
    this.#engine = engine;
    this.#handlers = handlers;
    this.#feeds = new Feeds(engine);
  }

  async run(operation: Operation, given: Request<Operation>, context: CallContext): Promise<unknown> {
    if (operation === "list_all") return context.inOrder("scope-read", () => this.#listAll());
    const request = given as AnyRequest;
    const address = addressOf({ ...request, item_id: request.item_id ?? (request.id || undefined) });
    const override = this.#handlers.overrideOf(operation, address.stream);
    if (override) return this.#runOverride(override, operation, request, address, context.trace);
    const shard = this.#shardOf(address.stream);
    const key = keyOf(address);
    switch (operation) {
      case "get": {
        const value = await shard.run(context, { keys: [key], apply: (draft) => draft.get(key)?.value });
        return value === undefined ? undefined : rawJson(value);
      }
      case "list":
        return rawJson(listOf(await context.inOrder("scope-read", () => readItems(shard, address))));
      case "list_groups":
        return context.inOrder("scope-read", () => readGroups(shard, address.stream));
      case "send": {
        const data = encodeValue({ type: request.type, data: request.data ?? null }, shard.maxValueBytes);
        return this.#commit(address, [], context, () => [null, { ...address, type: "event", data }]);
      }
    }
    const write = this.#writeOf(operation, request, key, shard.maxValueBytes);
    const result = await this.#commit(address, [key], context, (draft) => {
      const applied = applyWrite(draft, write);
      return [applied, changeOf(address, write, applied)];
    });
    return rawJson(operation === "delete" ? `{"old_value":${result.before ?? "null"}}` : `{${changeFields(result)}}`);
  }

  follow(address: Address, follower: Follower): Following {
    const feed = this.#feeds.add(this.#shardOf(address.stream), address, follower);
    return { snapshot: () => this.#snapshot(address, feed), stop: () => this.#feeds.remove(address, follower) };
  }

  register(trigger: Trigger): Promise<void> {
    const { own, conditionId, policy } = parseStreamTrigger(this.#engine, trigger);
    const { function_id: functionId, metadata } = trigger;
    const [stream, group, item] = [own.stream_name, own.group_id || undefined, own.item_id || undefined];
    const isBroadcast = own.delivery === "broadcast";
    const identity = isBroadcast ? [randomUUID()] : [stream, group, item, conditionId];
    const inbox = subscriptionFor(STREAM_TOPIC_PREFIX + functionId, functionId, identity, isBroadcast);
    const onlyOn = isBroadcast && trigger.owner !== this.#engine.local ? () => trigger.owner : undefined;
    const target = { functionId, conditionId, metadata, onlyOn };
    return this.#shardOf(stream).hold(trigger, filterOf(stream, group, item), { inbox, policy, target });
  }

  unregister(trigger: Trigger, end: TriggerEnd): void {
    this.#store.release(trigger, end);
  }

  stop(): void {
    this.#feeds.stop();
  }

  get #store(): StreamStore {
    return this.#engine.services.get(STREAM_STORE);
  }

  #shardOf(stream: string): StreamShard {
    return this.#store.shardOf(scopeOfStream(stream));
  }

  #writeOf(type: Write["type"], request: AnyRequest, key: Key, maxValueBytes: number): Write {
    const { stream_name, data, ops = [], skip_failed: skipFailed = false } = request;
    if (type === "set") return { ...key, type, value: encodeValue(data, maxValueBytes) };
    if (this.#handlers.overrideOf("set", stream_name) && this.#handlers.overrideOf("get", stream_name)) {
      throw new EngineError(
        "UNSUPPORTED",
        `Overrides keep this stream's items, so the engine cannot ${type} one. Register stream::${type}(${stream_name}) too.`,
      );
    }
    if (type === "delete") return { ...key, type };
    checkOpValues(ops);
    return { ...key, type, ops, options: { skipFailed, maxValueBytes } };
  }

  /** Without `inOrder` in its context, it does not wait for its turn among a caller's calls. */
  async #commit<T>(
    address: Address,
    keys: Key[],
    context: CallContext | Pick<CallContext, "trace">,
    change: (draft: Draft) => [result: T, change: Change | undefined],
  ): Promise<T> {
    const shard = this.#shardOf(address.stream);
    const head = headKey(address);
    const apply = (draft: Draft): [T, LinkedEvent?] => {
      const [result, made] = change(draft);
      if (!made) return [result];
      const { latest: previous, next: stamp } = advanceHead(draft, head);
      const frame = frameOf(address, made, Math.floor(stamp / 1000));
      for (const job of shard.jobsFor(keyOf(address), frame, encodeHeaders(context.trace))) draft.enqueue(job);
      return [result, { ...made, previous, stamp }];
    };
    const mutation = { keys: [...keys, head], apply };
    try {
      const [result, event] =
        "inOrder" in context ? await shard.run(context, mutation) : (await shard.submit(mutation)).value;
      if (event) this.#feeds.publish(shard, event);
      return result;
    } catch (error) {
      if (!isRefusal(error)) this.#feeds.suspect(address);
      throw error;
    }
  }

  async #runOverride(
    functionId: string,
    operation: Operation,
    request: AnyRequest,
    address: Address,
    trace: TraceContext,
  ): Promise<unknown> {
    const result = await this.#engine.call(functionId, request, { trace }).catch(explainAbsence(functionId));
    const change = changeIn(result, operation, address);
    return change ? this.#commit(address, [], { trace }, () => [result, change]) : result;
  }

  async #listAll(): Promise<unknown> {
    const names = (await this.#store.scopes()).flatMap((scope) => streamOfScope(scope) ?? []).sort(compareKeys);
    const stream: { id: string; groups: string[] }[] = [];
    for (const id of names) {
      const groups = await readGroups(this.#shardOf(id), id);
      if (groups.length > 0) stream.push({ id, groups });
    }
    return { stream, count: stream.length };
  }

  async #snapshot(address: Address, feed: Feed): Promise<Snapshot> {
    const { stream, group, item } = address;
    const shard = this.#shardOf(stream);
    await feed.started;
    const override = this.#handlers.overrideOf(item === undefined ? "list" : "get", stream);
    if (override) {
      const request = { stream_name: stream, group_id: group, item_id: item };
      const data = await ask(this.#engine, override, request).catch(explainAbsence(override));
      const { next } = await readHead(shard, address);
      return { stamp: next, data: stringifyJson(data ?? (item === undefined ? [] : null)) };
    }
    const items = await readItems(shard, address);
    // The pages were read at different times, so they are exact only with the events up to the last of them.
    const { latest, next } = await readHead(shard, address);
    await feed.reach(latest);
    return { stamp: next, items };
  }
}
