import type { JsonText, Records } from "@iii-ts/core";
import type { Backend } from "./backend.ts";
import { carrierOf, isRecord } from "./topology/records.ts";

export function recordsOf(backend: Backend): Records {
  const { catalog } = backend;
  return {
    async list(prefix) {
      const records = new Map<string, JsonText>();
      for (const { subscription: name, value } of catalog.removedInboxes().filter(isRecord)) {
        if (value !== undefined && name.startsWith(prefix)) records.set(name, value);
      }
      return records;
    },
    put(name, value) {
      return backend.change("store a record", () => catalog.record({ inbox: carrierOf(name, value), removedAt: 0 }));
    },
  };
}
