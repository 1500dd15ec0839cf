import { settlesWithin } from "@iii-ts/protocol";
import { z } from "zod";
import type { FunctionHandler } from "../calls/local-peer.ts";
import type { Peer } from "../calls/peer.ts";
import { noFields, optional, parseFrame, parseRequest } from "../calls/request.ts";
import type { Engine } from "../engine/engine.ts";
import { registerAvailabilityTriggers } from "./availability.ts";
import { functionInfo, triggerInfo, triggerTypeInfo, workerInfo } from "./info.ts";
import type { Inventory } from "./inventory.ts";
import * as lists from "./lists.ts";
import * as oldLists from "./lists-0.11.ts";
import { allLoadsOf, deploymentStatusOf, type Loads, wholeInventoryOf } from "./other-engines.ts";

/** iii's clients introduce themselves just after the calls that they buffered while connecting. */
const INTRODUCTION_WAIT_MS = 250;

const text = optional(z.string().max(1024));
const profile = z.object({
  name: text,
  description: optional(z.string()),
  runtime: text,
  version: text,
  os: text,
  pid: optional(z.number()),
  isolation: text,
  sdk: text,
});
const newTrigger = z.object({
  trigger_type: z.string(),
  function_id: z.string(),
  config: optional(z.unknown()),
  metadata: optional(z.unknown()),
});
const triggerId = z.object({ id: z.string() });
const logRecord = z.object({
  message: z.string(),
  data: optional(z.unknown()),
  trace_id: text,
  span_id: text,
  service_name: text,
});

type Lister = (inventory: Inventory, wanted: lists.Filters, loads: Loads) => object;

async function expectsOldShapes(engine: Engine, caller: Peer): Promise<boolean> {
  const peer = engine.sessions.get(caller.id)?.peer;
  if (peer && !peer.profile) await settlesWithin(peer.introduced.promise, INTRODUCTION_WAIT_MS);
  return peer?.profile?.sdk === undefined && /^0\.(\d|1[01])\./.test(peer?.profile?.version ?? "");
}

/** The functions and trigger types that every engine has. */
export function registerDiscovery(engine: Engine): void {
  const provide = (id: string, description: string, handler: FunctionHandler<unknown>): void =>
    void engine.registerFunction(`engine::${id}`, handler, { description });
  /** Only the workers' rows show their loads, which change all the time, so no other answer waits for them. */
  const gather = (subject: string): Promise<[Inventory, Loads]> =>
    Promise.all([wholeInventoryOf(engine), subject === "workers" ? allLoadsOf(engine) : {}]);
  const list = (
    subject: string,
    description: string,
    filters: z.ZodType<lists.Filters>,
    current: Lister,
    old: Lister = current,
  ): void =>
    provide(`${subject}::list`, description, async (payload, { caller }) => {
      const lister = (await expectsOldShapes(engine, caller)) ? old : current;
      const wanted = parseRequest(filters, payload);
      const [inventory, loads] = await gather(subject);
      return lister(inventory, wanted, loads);
    });
  const info = (subject: string, description: string, describe: typeof workerInfo): void =>
    provide(`${subject}::info`, description, async (payload) => {
      const [inventory, loads] = await gather(subject);
      return describe(inventory, payload, loads);
    });

  provide("workers::register", "Records the calling worker's name and runtime", (payload, { caller, metadata }) => {
    const peer = engine.sessions.get(caller.id)?.peer;
    if (!peer) return { success: false };
    peer.profile = parseFrame(profile, payload);
    // It travels as metadata, because an older engine refuses a profile with a field that it does not know.
    peer.keepsJobs = (metadata as { keeps_jobs?: unknown } | undefined)?.keeps_jobs === true;
    peer.introduced.resolve();
    engine.workerEvents.emit("worker_metadata_updated", peer.id);
    return { success: true };
  });

  provide("status", "Tells whether the engine is ready, and lists its backends and all engines", (payload) => {
    parseRequest(noFields, payload);
    return deploymentStatusOf(engine);
  });
  list("functions", "Lists functions", lists.filters, lists.listFunctions, oldLists.listFunctions);
  list("workers", "Lists workers", lists.workerFilters, lists.listWorkers, oldLists.listWorkers);
  list(
    "triggers",
    "Lists trigger types; for iii-sdk 0.11, triggers",
    lists.filters,
    lists.listTriggerTypes,
    oldLists.listTriggers,
  );
  list("trigger-types", "Lists trigger types", lists.visibility, oldLists.listTriggerTypes);
  list("registered-triggers", "Lists triggers", lists.triggerFilters, lists.listTriggers);
  info("functions", "Describes a function", functionInfo);
  info("workers", "Describes a worker", workerInfo);
  info("triggers", "Describes a trigger type", triggerTypeInfo);
  info("registered-triggers", "Describes a trigger", triggerInfo);

  const removers = new Map<string, () => void>();
  provide("register_trigger", "Registers a trigger that outlives the caller's connection", async (payload) => {
    const { trigger_type, ...request } = parseRequest(newTrigger, payload);
    const { id, unregister } = await engine.registerTrigger({ ...request, type: trigger_type });
    removers.set(id, unregister);
    return { id };
  });
  provide("unregister_trigger", "Removes a trigger made by engine::register_trigger", (payload) => {
    const { id } = parseRequest(triggerId, payload);
    removers.get(id)?.();
    return { removed: removers.delete(id) };
  });

  for (const level of ["trace", "debug", "info", "warn", "error"] as const) {
    provide(`log::${level}`, "Writes to the engine's log", (payload) => {
      const { message, ...fields } = parseRequest(logRecord, payload);
      engine.log[level === "trace" ? "debug" : level]({ text: message, ...fields }, "A worker logged");
    });
  }

  registerAvailabilityTriggers(engine);
}
