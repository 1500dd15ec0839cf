import { applyUpdateOps, EngineError } from "@iii-ts/protocol";
import { KeyedTurns } from "../../timing/keyed-turns.ts";
import { forwardTo } from "../../wrapping/members.ts";
import type { StateAdapter } from "../adapter.ts";
import { deriveStateAdapter } from "../derive.ts";
import { keyId } from "../key-id.ts";
import { isUpdateStored } from "../write.ts";
import { ownMethodsOf, refuseHiddenOverrides, type ValueMethod } from "./overrides.ts";

type Mend = Partial<StateAdapter>;

const NO_TRANSACTIONS =
  "It overrides how values are read or written, so the transactional part that it inherits is not used. To keep that, wrap it instead.";
const NO_SHARED_UPDATE =
  "The adapter overrides get or set but not update, which would bypass them or lose another engine's write. Override update too.";

/** The inherited methods that give values back, made to give what the wrapper's `get` does. */
function readingThroughGet(adapter: StateAdapter, own: ReadonlySet<ValueMethod>): Mend {
  const mend: Mend = {};
  if (!own.has("list")) {
    mend.list = async function* (scope, prefix) {
      for await (const { key } of adapter.list(scope, prefix)) {
        const value = await adapter.get(scope, key);
        if (value !== undefined) yield { key, value };
      }
    };
  }
  if (!own.has("delete")) {
    mend.delete = async (scope, key) => {
      const before = await adapter.get(scope, key);
      const removed = await adapter.delete(scope, key);
      return { before: removed.before === undefined ? undefined : before, after: undefined };
    };
  }
  return mend;
}

/** Atomic within one engine, which is enough only where no other shares the store. */
function updatingThroughSet(adapter: StateAdapter): Mend {
  const turns = new KeyedTurns();
  return {
    set: (scope, key, value) => turns.take(keyId({ scope, key }), () => adapter.set(scope, key, value)),
    delete: (scope, key) => turns.take(keyId({ scope, key }), () => adapter.delete(scope, key)),
    update: (scope, key, ops, options) =>
      turns.take(keyId({ scope, key }), async () => {
        const result = applyUpdateOps(await adapter.get(scope, key), ops, options);
        if (result.after !== undefined && isUpdateStored(result, options)) await adapter.set(scope, key, result.after);
        return result;
      }),
  };
}

function withNote(adapter: StateAdapter, note: string): StateAdapter {
  const { guarantees = { survives: "unknown", shared: false } } = adapter;
  return { ...adapter, guarantees: { ...guarantees, notes: [...(guarantees.notes ?? []), note] } };
}

/** Closes every way by which a value could reach or leave the store around a wrapper's own methods. */
export function guardOverrides(given: StateAdapter): StateAdapter {
  refuseHiddenOverrides(given);
  const own = ownMethodsOf(given);
  const owns = (...names: ValueMethod[]): boolean => names.some((name) => own.has(name));
  const [reads, writes] = [owns("get", "list"), owns("set", "delete", "update")];
  const unchanged = forwardTo(given);
  let adapter = unchanged;
  const { transactional } = adapter;
  if (!reads && !writes) {
    // An outer wrapper may use the plain methods, so they too must pass through a wrapped transactional part.
    return transactional && own.size > 0 ? { ...adapter, ...deriveStateAdapter({ ...adapter, transactional }) } : given;
  }
  if (transactional && ((writes && !owns("commit")) || (reads && !(owns("read") && owns("scan"))))) {
    adapter = withNote({ ...adapter, transactional: undefined }, NO_TRANSACTIONS);
  }
  if (owns("get")) adapter = { ...adapter, ...readingThroughGet(adapter, own) };
  if (owns("update") || !owns("get", "set")) return adapter === unchanged ? given : adapter;
  if (!adapter.guarantees?.shared) return { ...adapter, ...updatingThroughSet(adapter) };
  const refusing = { ...adapter, update: () => Promise.reject(new EngineError("UNSUPPORTED", NO_SHARED_UPDATE)) };
  return adapter.transactional ? refusing : withNote(refusing, `state::update is refused. ${NO_SHARED_UPDATE}`);
}
