import { isDeepStrictEqual } from "node:util";
import { noFields, parseRequest } from "../calls/request.ts";
import type { Trigger } from "../calls/trigger-table.ts";
import { logVoidFailure } from "../engine/dispatch.ts";
import type { Engine, WorkerEvent } from "../engine/engine.ts";
import { KeyedTurns } from "../timing/keyed-turns.ts";
import type { Inventory } from "./inventory.ts";
import { listFunctions } from "./lists.ts";
import { OTHER_ENGINES, wholeInventoryOf } from "./other-engines.ts";

/** Gathers a worker's registrations into one event. */
const QUIET_MS = 100;

interface Notice {
  readonly isWanted: boolean;
  fire(event: () => object): void;
}

/** A trigger type whose events are void calls: not stored, and not retried. `onFirst` runs when it gets a trigger. */
function provideNotice(engine: Engine, id: string, description: string, onFirst: () => void): Notice {
  const triggers = new Set<Trigger>();
  engine.registerTriggerType({
    id,
    description,
    register(trigger) {
      parseRequest(noFields, trigger.config);
      if (triggers.add(trigger).size === 1) onFirst();
    },
    unregister: (trigger) => void triggers.delete(trigger),
  });
  return {
    get isWanted() {
      return triggers.size > 0;
    },
    fire(event) {
      for (const { function_id, metadata } of triggers) {
        engine
          .call(function_id, event(), { metadata, action: { type: "void" } })
          .catch((error: unknown) => logVoidFailure(engine, function_id, error));
      }
    },
  };
}

/** Announces the workers and functions of all engines. Those of others are read only while some trigger wants them. */
export function registerAvailabilityTriggers(engine: Engine): void {
  const turns = new KeyedTurns();
  let elsewhere: { workers: ReadonlySet<string>; functions: ReadonlySet<string> } | undefined;
  let announced: ReadonlySet<string> | undefined;
  let isWatching = false;
  let isDue = false;

  const fireWorkers = (event: WorkerEvent, worker_id: string): void => workers.fire(() => ({ event, worker_id }));

  function followWorkers(inventories: readonly Inventory[]): void {
    const idsOf = (part: "workers" | "functions"): Set<string> =>
      new Set(inventories.flatMap((inventory) => inventory[part].map(({ id }) => id)));
    const now = idsOf("workers");
    const before = elsewhere?.workers ?? now;
    elsewhere = { workers: now, functions: idsOf("functions") };
    for (const id of before) if (!now.has(id)) fireWorkers("worker_disconnected", id);
    for (const id of now) {
      if (before.has(id)) continue;
      fireWorkers("worker_connected", id);
      fireWorkers("worker_metadata_updated", id);
    }
  }

  async function announce(): Promise<void> {
    const isWanted = workers.isWanted || functions.isWanted;
    const others = isWanted ? await engine.services.find(OTHER_ENGINES)?.inventories() : undefined;
    if (others) followWorkers(others.flatMap(({ report }) => report ?? []));
    else elsewhere = undefined;
    const available = new Set([...engine.functions.available, ...(elsewhere?.functions ?? [])]);
    if (isDeepStrictEqual(announced, available)) return;
    announced = available;
    if (!functions.isWanted) return;
    const listed = listFunctions(await wholeInventoryOf(engine), {});
    functions.fire(() => ({ event: "functions_changed", ...listed }));
  }

  function announceSoon(): void {
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      void turns.take("", announce);
    }, QUIET_MS).unref();
  }

  function watchOthers(): void {
    if (!isWatching) engine.services.find(OTHER_ENGINES)?.watch(announceSoon);
    isWatching = true;
    announceSoon();
  }

  const workers = provideNotice(
    engine,
    "engine::workers-available",
    "A worker connected, introduced itself or left",
    watchOthers,
  );
  const functions = provideNotice(engine, "engine::functions-available", "The set of functions changed", watchOthers);
  engine.workerEvents.add(fireWorkers);
  engine.functions.changes.add(announceSoon);
}
