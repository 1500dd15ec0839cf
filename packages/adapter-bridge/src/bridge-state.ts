import { applyUpdateOps, type Engine, type JsonText, type StateAdapter, type UpdateOpError } from "@iii-ts/core";
import { isUpdateStored } from "@iii-ts/core/adapter";
import { ignore, parseJson, stringifyJson } from "@iii-ts/core/protocol";
import type { BridgeConfig } from "./config.ts";
import { listEntries, textOf } from "./listing.ts";
import { RemoteEngine } from "./remote-engine.ts";

interface WriteReply {
  old_value: unknown;
  new_value: unknown;
  errors?: UpdateOpError[];
}

/** A reply says `null` both for a missing key and for a stored null. A read just before the write tells which. */
function valueBefore({ old_value }: WriteReply, justRead: unknown): JsonText | undefined {
  return old_value === null && justRead !== "null" ? undefined : stringifyJson(old_value);
}

/** The seven required methods, each on the other engine's public functions. */
export async function openBridgeState(engine: Engine, config: BridgeConfig): Promise<StateAdapter> {
  const remote = new RemoteEngine(engine, config);
  try {
    await remote.ready();
  } catch (error) {
    await remote.close();
    throw error;
  }
  const get: StateAdapter["get"] = (scope, key) => remote.call("read", "state::get", { scope, key }).then(textOf);

  return {
    guarantees: {
      survives: "unknown",
      shared: true,
      hasOwnEngine: true,
      location: remote.location,
      notes: ["That depends on the other engine's adapter."],
    },
    get,
    async set(scope, key, value) {
      // Sent together: an engine applies one connection's calls on a key in order.
      const [justRead, reply] = await Promise.all([
        get(scope, key).catch(ignore),
        remote.call<WriteReply>("write", "state::set", { scope, key, value: parseJson(value) }),
      ]);
      return { before: valueBefore(reply, justRead), after: value };
    },
    async delete(scope, key) {
      return { before: textOf(await remote.call("write", "state::delete", { scope, key })), after: undefined };
    },
    async update(scope, key, ops, options) {
      const justRead = await get(scope, key);
      // A trial run, which throws over this engine's size limit. The other engine knows only its own.
      applyUpdateOps(justRead, ops, options);
      const reply = await remote.call<WriteReply>("write", "state::update", {
        scope,
        key,
        ops,
        skip_failed: options.skipFailed,
      });
      const before = valueBefore(reply, justRead);
      const result = { before, after: stringifyJson(reply.new_value), errors: reply.errors ?? [] };
      return isUpdateStored(result, options) ? result : { ...result, after: before };
    },
    list: (scope, prefix) => listEntries(remote, scope, prefix),
    listGroups: async () => (await remote.call<{ groups: string[] }>("read", "state::list_groups", {})).groups,
    destroy: () => remote.close(),
  };
}
