import type { Clock, JsonText } from "@iii-ts/protocol";
import { memoryTables } from "@iii-ts/queue-rules";
import type { Logger } from "../../observe/logger.ts";
import type { FullQueueAdapter, Records } from "../adapter.ts";
import { JobPump } from "../pump/job-pump.ts";
import { deriveJobStore } from "../rows/derive.ts";

/** A complete queue adapter that lasts as long as the process. `enqueue` takes effect before it returns. */
export function openMemoryQueue(host: { clock: Clock; log: Logger }): FullQueueAdapter {
  const pump = new JobPump(host);
  const tables = memoryTables(host.clock, pump.signals);
  return pump.adapt(
    deriveJobStore({
      guarantees: { survives: "nothing", shared: false },
      keepsOrder: true,
      hasIndex: true,
      chunkJobs: Infinity,
      transact: async (_access, work) => work(tables),
      destroy: async () => {},
      records: memoryRecords(),
    }),
  );
}

function memoryRecords(): Records {
  const records = new Map<string, JsonText>();
  return {
    list: async (prefix) => new Map([...records].filter(([name]) => name.startsWith(prefix))),
    async put(name, value) {
      if (value === undefined) records.delete(name);
      else records.set(name, value);
    },
  };
}
