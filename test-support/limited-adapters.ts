import { openMemoryState } from "@iii-ts/adapter-memory";
import { openMemoryQueue, registerAdapter } from "@iii-ts/core";

// Registers "limited": state with only the required methods, and queues with everything but job control.

function without(adapter, part) {
  return new Proxy(adapter, {
    get(target, name) {
      const value = name === part ? undefined : target[name];
      return typeof value === "function" ? value.bind(target) : value;
    },
  });
}

registerAdapter({
  kind: "state",
  name: "limited",
  create: async (engine) => without(await openMemoryState(engine), "transactional"),
});
registerAdapter({
  kind: "queue",
  name: "limited",
  create: async (engine) => without(await openMemoryQueue(engine), "control"),
});
