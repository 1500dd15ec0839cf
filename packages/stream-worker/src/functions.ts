import { type Engine, z } from "@iii-ts/core";
import { backendFailureAs } from "@iii-ts/core/protocol";
import { parseRequest } from "@iii-ts/core/worker";
import { WORKER_NAME as worker } from "./config.ts";
import type { Handlers } from "./handlers.ts";
import { type Operation, REQUESTS, type Request } from "./requests.ts";
import type { Streams } from "./streams.ts";

const DESCRIPTIONS: Record<Operation, string> = {
  get: "Reads an item",
  set: "Stores an item",
  update: "Changes an item atomically with a list of ops",
  delete: "Removes an item",
  list: "Lists a group's items",
  list_groups: "Lists a stream's groups",
  list_all: "Lists all streams with their groups",
  send: "Sends an event to those who follow a group, without storing it",
};

const forgetRequest = z.object({ function_id: z.string() });

export function registerFunctions(engine: Engine, streams: Streams, handlers: Handlers): void {
  for (const [operation, description] of Object.entries(DESCRIPTIONS) as [Operation, string][]) {
    const onFailure = backendFailureAs(`STREAM_${operation === "list" ? "GET_GROUP" : operation.toUpperCase()}_ERROR`);
    engine.registerFunction(
      `stream::${operation}`,
      (payload, context) =>
        streams
          .run(operation, parseRequest<Request<Operation>>(REQUESTS[operation], payload), context)
          .catch(onFailure),
      { description, worker },
    );
  }
  engine.registerFunction(
    "stream::forget",
    async (payload) => ({ forgotten: await handlers.forget(parseRequest(forgetRequest, payload).function_id) }),
    { description: "Stops waiting for a join handler or an override that has been removed", worker },
  );
}

export function registerTriggerTypes(engine: Engine, streams: Streams, handlers: Handlers): void {
  engine.registerTriggerType(
    {
      id: "stream",
      description: "Runs a function for each change and event of a stream",
      register: (trigger) => streams.register(trigger),
      unregister: (trigger, end) => streams.unregister(trigger, end),
    },
    worker,
  );
  for (const [id, description] of [
    ["stream:join", "Runs a function before a client joins a stream, which may refuse it"],
    ["stream:leave", "Runs a function after a client has left a stream"],
  ] as const) {
    engine.registerTriggerType(
      {
        id,
        description,
        register: (trigger) => handlers.register(trigger),
        unregister: (trigger, end) => handlers.unregister(trigger, end),
      },
      worker,
    );
  }
}
