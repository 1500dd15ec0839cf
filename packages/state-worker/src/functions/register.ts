import type { CallContext, Engine } from "@iii-ts/core";
import { backendFailureAs } from "@iii-ts/core/protocol";
import { WORKER_NAME } from "../config.ts";
import type { ShardTable } from "../shards/shard-table.ts";
import { compareAndSet, get, getEntry, write } from "./keys.ts";
import { list, listGroups, listKeys, scan } from "./lists.ts";
import { transaction } from "./transaction.ts";

type StateFunction = (shards: ShardTable, payload: unknown, context: CallContext) => Promise<unknown>;

export function registerStateFunctions(engine: Engine, shards: ShardTable): void {
  /** `failureCode` reports a failure of the backend. */
  const provide = (name: string, description: string, failureCode: string, run: StateFunction): void => {
    const onFailure = backendFailureAs(failureCode);
    engine.registerFunction(`state::${name}`, (payload, context) => run(shards, payload, context).catch(onFailure), {
      description,
      worker: WORKER_NAME,
      rawField: name === "set" ? "value" : undefined,
    });
  };

  provide("get", "Reads a value", "GET_ERROR", get);
  provide("get_entry", "Reads a value with its version and expiry", "GET_ERROR", getEntry);
  provide("set", "Stores a value", "SET_ERROR", write.bind(null, "set"));
  provide("update", "Changes a value atomically with a list of ops", "UPDATE_ERROR", write.bind(null, "update"));
  provide("delete", "Removes a key", "DELETE_ERROR", write.bind(null, "delete"));
  provide("compare-and-set", "Stores a value if the current one is as expected", "CAS_ERROR", compareAndSet);
  provide("list", "Lists a scope's values in key order", "LIST_ERROR", list);
  provide("list_keys", "Lists a scope's keys in order", "LIST_KEYS_ERROR", listKeys);
  provide("list_groups", "Lists the scopes that hold a key", "LIST_GROUPS_ERROR", listGroups);
  provide("scan", "Reads a page of a scope's entries", "SCAN_ERROR", scan);
  provide(
    "transaction",
    "Commits writes, jobs and messages together, or none of them",
    "TRANSACTION_ERROR",
    transaction.bind(null, engine),
  );
}
