import type { Guarantees, QueueAdapter, QueueFeature, StateAdapter } from "@iii-ts/core";

/** `durable` is a `guarantees.survives` other than `"nothing"`, and `shared` is `guarantees.shared`. */
type Guarantee = "durable" | "shared";

/** A guarantee, a feature in `honours`, or the name of an optional part or method. */
export type QueueCapability =
  | Guarantee
  | QueueFeature
  | "deadLetters"
  | "inspect"
  | "removeIfUnused"
  | "control"
  | "regroup"
  | "reassign"
  | "mark"
  | "records"
  | "resumption"
  | "transfer"
  | "dump";

export type StateCapability = Guarantee | "transactional" | "messages";
export type Capability = QueueCapability | StateCapability;

/** The engine uses these on no outbox, so they are not tested there. */
export const ONLY_FOR_QUEUES: readonly Capability[] = ["perKey", "history"];

/** What every adapter has that is built on a row store with an index. */
export const FULL_QUEUE: readonly QueueCapability[] = [
  "group",
  "blockGroup",
  "runAt",
  "priority",
  "dedupKey",
  "debounce",
  "snooze",
  "rateLimit",
  "perKey",
  "history",
  "retry",
  "routing",
  "deadLetters",
  "inspect",
  "removeIfUnused",
  "control",
  "regroup",
  "reassign",
  "mark",
];

function present(parts: Partial<Record<Capability, unknown>>, guarantees: Guarantees | undefined): Capability[] {
  const all = { ...parts, durable: guarantees && guarantees.survives !== "nothing", shared: guarantees?.shared };
  return Object.entries(all).flatMap(([name, part]) => (part ? (name as Capability) : []));
}

export function capabilitiesOfQueue(adapter: QueueAdapter): Capability[] {
  const { guarantees, honours = [], deadLetters, inspect, control, records, transfer } = adapter;
  // Without groups, there is nothing to regroup.
  const regroup = adapter.honours?.has("group") && control?.regroup;
  const methods = {
    removeIfUnused: inspect?.removeIfUnused,
    regroup,
    reassign: control?.reassign,
    mark: control?.mark,
    dump: transfer?.dump,
    resumption: adapter.graceMs,
  };
  return [...honours, ...present({ deadLetters, inspect, control, records, transfer, ...methods }, guarantees)];
}

export function capabilitiesOfState({ transactional, messages, guarantees }: StateAdapter): Capability[] {
  return present({ transactional, messages }, guarantees);
}
