import type { QueueAdapter } from "../queue/adapter.ts";
import type { StateAdapter } from "../state/adapter.ts";
import { guardOverrides } from "../state/overrides/guard.ts";
import { finishedCopy, forwardTo, isFinished } from "../wrapping/members.ts";

/**
 * `inner` with some members replaced, and all others kept. A state wrapper that replaces `get`, `list`, `set`,
 * `delete` or `update` loses the transactional part, unless it wraps that too.
 */
export function wrapAdapter(inner: StateAdapter, overrides: Partial<StateAdapter>): StateAdapter;
export function wrapAdapter(inner: QueueAdapter, overrides: Partial<QueueAdapter>): QueueAdapter;
export function wrapAdapter(inner: StateAdapter | QueueAdapter, overrides: object): StateAdapter | QueueAdapter {
  const base = "enqueue" in inner ? inner : guardOverrides(inner);
  const wrapper = { ...finishedCopy(base), ...forwardTo(overrides, isFinished) };
  return "enqueue" in wrapper ? wrapper : finishedCopy(guardOverrides(wrapper));
}
