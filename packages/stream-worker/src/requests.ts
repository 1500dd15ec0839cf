import { type Engine, type Trigger, z } from "@iii-ts/core";
import { checkName, LIMITS } from "@iii-ts/core/protocol";
import { noFields, optional } from "@iii-ts/core/worker";
import { DEFAULT_POLICY, parseDurableTrigger } from "@iii-ts/jobs";
import { streamItemKey, updateOps } from "@iii-ts/store";
import type { Address } from "./events.ts";

const stream = z.object({ stream_name: z.string() });
const group = stream.extend({ group_id: z.string() });
const item = group.extend({ item_id: z.string() });

export const REQUESTS = {
  get: item,
  set: item.extend({ data: z.unknown() }),
  update: item.extend({ ops: updateOps, skip_failed: optional(z.boolean()) }),
  delete: item,
  list: group,
  list_groups: stream,
  list_all: noFields,
  send: group.extend({ id: optional(z.string()), type: z.string(), data: z.unknown().optional() }),
};

export type Operation = keyof typeof REQUESTS;
export type Request<Name extends Operation> = z.output<(typeof REQUESTS)[Name]>;

export function checkAddress(address: Address): Address {
  const { stream, group, item = "" } = address;
  checkName("stream name", stream);
  checkName("group id, with the item id,", streamItemKey(stream, group, item).key, LIMITS.keyBytes);
  return address;
}

export function addressOf(request: Request<"list_groups"> & Partial<Request<"get">>): Address {
  return checkAddress({ stream: request.stream_name, group: request.group_id ?? "", item: request.item_id });
}

const triggerKeys = stream.extend({
  stream_name: z.string().min(1, "Name the stream whose changes the function should get."),
  group_id: optional(z.string()),
  item_id: optional(z.string()),
  delivery: optional(z.enum(["shared", "broadcast"])),
});

export function parseStreamTrigger(
  engine: Engine,
  trigger: Trigger,
): ReturnType<typeof parseDurableTrigger<typeof triggerKeys.shape>> {
  const config = parseDurableTrigger(engine, trigger, triggerKeys, DEFAULT_POLICY);
  addressOf(config.own);
  return config;
}
