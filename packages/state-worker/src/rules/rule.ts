import type { Subscription } from "@iii-ts/core";
import { STREAM_TOPIC_PREFIX } from "@iii-ts/store";

/** A state trigger's events, and so its dead letters, go by this and its function's id. */
export const TOPIC_PREFIX = "state:";

/** Whether rules decide which events an inbox of this topic gets. */
export function isRuled(topic: string): boolean {
  return topic.startsWith(TOPIC_PREFIX) || topic.startsWith(STREAM_TOPIC_PREFIX);
}

export const EVENT_TYPES = ["state:created", "state:updated", "state:deleted"] as const;
export type EventType = (typeof EVENT_TYPES)[number];

/** What writers need to know about a trigger. It is stored as JSON, so its shape is part of the data format. */
export interface Rule {
  inbox: Subscription;
  /** An absent filter matches everything. */
  scope?: string;
  key?: string;
  keyPrefix?: string;
  /** Only a stream trigger has one. */
  keySuffix?: string;
  eventTypes?: readonly EventType[];
  /** A retired rule has no event types. It stays only so that other triggers find its inbox. */
  retiredAt?: number;
  conditionId?: string;
  /**
   * The subscriptions of older rules of its function. Where one of those covers a key, this trigger's changes to that
   * key go to that inbox. Absent in a broadcast's rule, and in one that is still in format 1.
   */
  shares?: readonly string[];
  isSync: boolean;
  /** Orders events across keys, not only per key. */
  isSerial: boolean;
  /** Tells the handler each change's version and the one before, so that it can join events to a snapshot. */
  hasVersions: boolean;
}

type Keys = Pick<Rule, "scope" | "key" | "keyPrefix">;

export function isRetired({ retiredAt }: Rule): boolean {
  return retiredAt !== undefined;
}

export function wants({ eventTypes }: Rule, eventType: EventType): boolean {
  return eventTypes?.includes(eventType) ?? true;
}

export function sharesInboxOf({ shares }: Rule, { inbox }: Pick<Rule, "inbox">): boolean {
  return shares?.includes(inbox.subscription) ?? false;
}

function coversKeys(outer: Keys, inner: Keys): boolean {
  if (outer.key !== undefined) return outer.key === inner.key;
  return (inner.key ?? inner.keyPrefix ?? "").startsWith(outer.keyPrefix ?? "");
}

/** Whether `outer` has every key that `inner` has, whatever their event types. */
export function covers(outer: Keys, inner: Keys): boolean {
  return (outer.scope === undefined || outer.scope === inner.scope) && coversKeys(outer, inner);
}

/** Whether they have a key in common. */
export function overlap(a: Keys, b: Keys): boolean {
  const haveScope = a.scope === undefined || b.scope === undefined || a.scope === b.scope;
  return haveScope && (coversKeys(a, b) || coversKeys(b, a));
}

/** Whether both can want one change, as two versions of a trigger do. Two different conditions are taken not to. */
export function compete(a: Rule, b: Rule): boolean {
  if (a.conditionId && b.conditionId && a.conditionId !== b.conditionId) return false;
  return EVENT_TYPES.some((type) => wants(a, type) && wants(b, type));
}
