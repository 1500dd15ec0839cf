import { openMemoryQueue, registerAdapter } from "@iii-ts/core";
import { openMemoryState } from "./memory-state.ts";

registerAdapter({ kind: "state", name: "memory", lacks: [], shardable: true, create: openMemoryState });
registerAdapter({ kind: "queue", name: "memory", lacks: [], create: openMemoryQueue });

export { openMemoryQueue, openMemoryState };
