import { codeOf } from "@iii-ts/protocol";
import { invalidArgument } from "../failures.ts";
import { type StateEvent, StateEventType } from "../state.ts";
import type { Base } from "./base.ts";
import { UpdateError } from "./ops.ts";
import { checkOptions } from "./option-checks.ts";
import {
  type CheckedEvent,
  checkStored,
  checkWritten,
  type Entry,
  type Scope,
  type ScopeRef,
  scanEntries,
  writeTo,
} from "./scope-types.ts";
import { runTransaction } from "./transaction.ts";
import { handleTrigger } from "./triggers.ts";
import { andThen } from "./validation.ts";
import { Watcher } from "./watch.ts";

/** An old value that does not fit is no reason to lose the change that replaces or deletes it. */
async function readOldValue(ref: ScopeRef<unknown, unknown>, key: string, value: unknown): Promise<object> {
  try {
    return { old_value: await checkStored(ref, key, value) };
  } catch (error) {
    if (codeOf(error) !== "VALIDATION_FAILED") throw error;
    return { old_value: undefined, invalid_old_value: { value, error } };
  }
}

async function readEvent<Value>(
  ref: ScopeRef<Value, unknown>,
  event: StateEvent<unknown>,
): Promise<CheckedEvent<Value>> {
  const { key, event_type } = event;
  const old = event_type === StateEventType.Created ? undefined : await readOldValue(ref, key, event.old_value);
  const new_value = event_type === StateEventType.Deleted ? null : await checkStored(ref, key, event.new_value);
  return { ...event, ...old, new_value } as CheckedEvent<Value>;
}

export function openScope<Value, Input>(
  base: Base,
  ref: ScopeRef<Value, Input>,
): Scope<Value, Input, CheckedEvent<Value>> {
  const { call } = base;
  const scope = ref.name;

  async function* entries(options?: { key_prefix?: string }): AsyncGenerator<Entry<Value>> {
    checkOptions.entries(options);
    for await (const entry of scanEntries(base, scope, options?.key_prefix)) {
      yield { ...entry, value: await checkStored(ref, entry.key, entry.value) };
    }
  }

  return {
    ...ref,
    entries,
    [Symbol.asyncIterator]: () => entries(),
    async get(key) {
      const value = await call("state::get", { scope, key });
      return value === undefined ? undefined : checkStored(ref, key, value);
    },
    async getEntry(key) {
      const entry = await call("state::get_entry", { scope, key });
      return entry.version === null ? undefined : { key, ...entry, value: await checkStored(ref, key, entry.value) };
    },
    async set(key, value, options) {
      const send = (): Promise<unknown> => call("state::set", { ...writeTo(scope, key, options), value });
      await andThen(checkWritten(ref, key, value), send);
    },
    async update(key, ops, options) {
      if (ref.schema) {
        // The engine cannot run the schema, so the result is worked out and checked here before it is stored.
        const { value } = await runTransaction(base, (transaction) => {
          transaction.update(ref, key, ops, options);
          return transaction.get(ref, key);
        });
        return value as Value;
      }
      const { new_value, errors } = await call("state::update", { ...writeTo(scope, key, options), ops });
      if (errors) throw new UpdateError(errors);
      return new_value;
    },
    delete: async (key, options) => (await call("state::delete", writeTo(scope, key, options))) !== undefined,
    onChange(function_id, handler, options) {
      const trigger = { type: "state", function_id, config: { ...options, scope } };
      return handleTrigger(base, trigger, handler, (event) => readEvent(ref, event));
    },
    async watch(options = {}) {
      checkOptions.watch(options);
      if (options.key !== undefined && options.key_prefix !== undefined)
        throw invalidArgument("watch takes key or key_prefix, not both.");
      return new Watcher(base, ref, options).start();
    },
  };
}
