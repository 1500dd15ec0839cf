import type { JsonText } from "@iii-ts/protocol";
import type { Records } from "../adapter.ts";

/** Records that last as long as the process. */
export function memoryRecords(): Records {
  const records = new Map<string, JsonText>();
  return {
    list: async (prefix) => new Map([...records].filter(([name]) => name.startsWith(prefix))),
    async put(name, value) {
      if (value === undefined) records.delete(name);
      else records.set(name, value);
    },
  };
}
