import { openMemoryQueue, registerAdapter } from "@iii-ts/core";
import { openMemoryState } from "./memory-state.ts";

registerAdapter({ kind: "state", name: "memory", create: openMemoryState });
registerAdapter({ kind: "queue", name: "memory", create: openMemoryQueue });

export { openMemoryQueue, openMemoryState };
