import type { StreamEvent, StreamJoinLeaveEvent, StreamJoinResult, StreamTriggerConfig } from "../compat/stream.ts";
import type { FunctionHandler } from "../handlers/context.ts";
import { together } from "../registrations/announcements.ts";
import type { Trigger } from "../registrations/types.ts";
import type { Unchecked } from "../unchecked.ts";
import { type Base, orNoRetry } from "./base.ts";
import { type Handler, runContext } from "./functions.ts";
import { type Op, UpdateError } from "./ops.ts";
import type { ChangeOptions } from "./scope-types.ts";
import { andThen, type Eventually, type Schema, validate, validateOutgoing } from "./validation.ts";

export type StreamChangeOptions = Omit<StreamTriggerConfig, "stream_name"> &
  Pick<ChangeOptions, "queue_config"> & { delivery?: "shared" | "broadcast" };

/** The items of one stream, which browsers follow by group. */
export interface Stream<Value = Unchecked, Input = Value> {
  readonly name: string;
  get(groupId: string, itemId: string): Promise<Value | undefined>;
  set(groupId: string, itemId: string, value: Input): Promise<void>;
  /** Gives the new value. A schema can check that only after it has been stored. */
  update(groupId: string, itemId: string, ops: readonly Op<Input>[]): Promise<Value>;
  /** Tells whether there was such an item. */
  delete(groupId: string, itemId: string): Promise<boolean>;
  list(groupId: string): Promise<Value[]>;
  listGroups(): Promise<string[]>;
  /** Reaches those who follow the group, and with `id` those who follow that item. It is not stored. */
  send(groupId: string, event: { type: string; data?: unknown; id?: string }): Promise<void>;
  onChange(functionId: string, handler: Handler<StreamEvent<Value>, unknown>, options?: StreamChangeOptions): Trigger;
  /** Decides who may join this stream. Anything but `true` refuses. */
  onJoin(functionId: string, handler: Handler<StreamJoinLeaveEvent, boolean>): Trigger;
  onLeave(functionId: string, handler: Handler<StreamJoinLeaveEvent, unknown>): Trigger;
}

/** A topic whose messages go to whoever is subscribed at that moment, and are not stored. */
export interface PubSub<Value = Unchecked, Input = Value> {
  publish(data: Input): Promise<void>;
  subscribe(functionId: string, handler: Handler<Value, unknown>): Trigger;
}

function bind<Payload>(
  base: Base,
  type: string,
  id: string,
  config: object,
  handler: Handler<Payload, unknown>,
): Trigger {
  const run: FunctionHandler = (payload, metadata, context) => handler(payload, runContext(base, metadata, context));
  const added = base.client.registerFunction(id, run);
  return together(base.client.registerTrigger({ type, function_id: id, config }), added);
}

export function openStream<Value, Input>(
  base: Base,
  name: string,
  schema?: Schema<Input, Value>,
): Stream<Value, Input> {
  const subject = (): string => `An item of the stream ${JSON.stringify(name)}`;
  const read = (value: unknown): Eventually<Value> => validate(schema, value, subject);
  const call = (operation: string, request: object): Promise<Unchecked> =>
    base.call(`stream::${operation}`, { ...request, stream_name: name });
  return {
    name,
    async get(group_id, item_id) {
      const value = await call("get", { group_id, item_id });
      return value === undefined ? undefined : read(value);
    },
    async set(group_id, item_id, data) {
      await andThen(validateOutgoing(schema, data, subject), () => call("set", { group_id, item_id, data }));
    },
    async update(group_id, item_id, ops) {
      const { new_value, errors } = await call("update", { group_id, item_id, ops });
      if (errors?.length) throw new UpdateError(errors);
      return read(new_value);
    },
    delete: async (group_id, item_id) => ((await call("delete", { group_id, item_id }))?.old_value ?? null) !== null,
    list: async (group_id) => Promise.all((await call("list", { group_id })).map(read)),
    listGroups: () => call("list_groups", {}),
    send: async (group_id, event) => void (await call("send", { ...event, group_id })),
    onChange: (id, handler, options) =>
      bind<StreamEvent<unknown>>(base, "stream", id, { ...options, stream_name: name }, async (frame, context) => {
        const { event } = frame;
        const checked = event.type === "event" ? event : { ...event, data: await orNoRetry(() => read(event.data)) };
        return handler({ ...frame, event: checked }, context);
      }),
    onJoin: (id, handler) =>
      bind<StreamJoinLeaveEvent>(base, "stream:join", id, {}, async (join, context): Promise<StreamJoinResult> => {
        return { unauthorized: join.stream_name === name && (await handler(join, context)) !== true };
      }),
    onLeave: (id, handler) =>
      bind<StreamJoinLeaveEvent>(base, "stream:leave", id, {}, (leave, context) =>
        leave.stream_name === name ? handler(leave, context) : undefined,
      ),
  };
}

export function openPubSub<Value, Input>(
  base: Base,
  topic: string,
  schema?: Schema<Input, Value>,
): PubSub<Value, Input> {
  const subject = (): string => `A message of the topic ${JSON.stringify(topic)}`;
  return {
    async publish(data) {
      await andThen(validateOutgoing(schema, data, subject), () => base.call("publish", { topic, data }));
    },
    subscribe: (id, handler) =>
      bind(base, "subscribe", id, { topic }, (data, context) =>
        andThen(validate(schema, data, subject), (value) => handler(value, context)),
      ),
  };
}
