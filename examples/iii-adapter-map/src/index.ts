import {
  applyUpdateOps,
  type Change,
  compareKeys,
  type JsonText,
  registerAdapter,
  type StateAdapter,
} from "@iii-ts/core";

/** State in a `Map`, with only the seven required methods. The engine adds triggers. */
export function openMapState(): StateAdapter {
  const scopes = new Map<string, Map<string, JsonText>>();

  /** `undefined` removes the key, and with the last key its scope. */
  function write(scope: string, key: string, after: JsonText | undefined): Change {
    const values = scopes.get(scope) ?? new Map<string, JsonText>();
    const before = values.get(key);
    if (after === undefined) values.delete(key);
    else values.set(key, after);
    if (values.size === 0) scopes.delete(scope);
    else scopes.set(scope, values);
    return { before, after };
  }

  return {
    guarantees: { survives: "nothing", shared: false },
    get: async (scope, key) => scopes.get(scope)?.get(key),
    set: async (scope, key, value) => write(scope, key, value),
    delete: async (scope, key) => write(scope, key, undefined),
    // Atomic, because nothing is awaited between the read and the write.
    async update(scope, key, ops, options) {
      const result = applyUpdateOps(scopes.get(scope)?.get(key), ops, options);
      write(scope, key, result.after);
      return result;
    },
    async *list(scope, prefix) {
      const entries = [...(scopes.get(scope) ?? [])].filter(([key]) => key.startsWith(prefix));
      for (const [key, value] of entries.sort(([a], [b]) => compareKeys(a, b))) yield { key, value };
    },
    listGroups: async () => [...scopes.keys()],
    async destroy() {},
  };
}

registerAdapter({ kind: "state", name: "map", lacks: ["transactional"], create: openMapState });
