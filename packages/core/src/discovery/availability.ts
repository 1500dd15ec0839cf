import { isDeepStrictEqual } from "node:util";
import { noFields, parseRequest } from "../calls/request.ts";
import type { Trigger } from "../calls/trigger-table.ts";
import { logVoidFailure } from "../engine/dispatch.ts";
import type { Engine } from "../engine/engine.ts";
import { listFunctions } from "./lists.ts";

/** Gathers a worker's registrations into one event. */
const QUIET_MS = 100;

/** A trigger type whose events are void calls: not stored, and not retried. Returns the function that fires it. */
function provideNotice(engine: Engine, id: string, description: string): (event: () => object) => void {
  const triggers = new Set<Trigger>();
  engine.registerTriggerType({
    id,
    description,
    register(trigger) {
      parseRequest(noFields, trigger.config);
      triggers.add(trigger);
    },
    unregister: (trigger) => void triggers.delete(trigger),
  });
  return (event) => {
    for (const { function_id, metadata } of triggers) {
      engine
        .call(function_id, event(), { metadata, action: { type: "void" } })
        .catch((error: unknown) => logVoidFailure(engine, function_id, error));
    }
  };
}

export function registerAvailabilityTriggers(engine: Engine): void {
  const fireWorkers = provideNotice(
    engine,
    "engine::workers-available",
    "A worker connected, introduced itself or left",
  );
  engine.workerEvents.add((event, worker_id) => fireWorkers(() => ({ event, worker_id })));

  const fireFunctions = provideNotice(engine, "engine::functions-available", "The set of functions changed");
  let announced: ReadonlySet<string> | undefined;
  let timer: NodeJS.Timeout | undefined;
  const announce = (): void => {
    timer = undefined;
    if (isDeepStrictEqual(announced, engine.functions.available)) return;
    announced = engine.functions.available;
    fireFunctions(() => ({ event: "functions_changed", ...listFunctions(engine, {}) }));
  };
  engine.functions.changes.add(() => {
    if (!timer) timer = setTimeout(announce, QUIET_MS).unref();
  });
}
