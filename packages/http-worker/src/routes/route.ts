import { duration, type Engine, EngineError, type Trigger, z } from "@iii-ts/core";
import { checkName, LIMITS } from "@iii-ts/core/protocol";
import { optional, parseRequest } from "@iii-ts/core/worker";
import { METHODS } from "../config.ts";
import { patternOf, shapeOf } from "./pattern.ts";

/** It is stored as JSON and told to other engines, so its shape is part of the data format. */
export interface Route {
  /** Triggers with one key are replicas of a route, or versions of it. */
  key: string;
  method: string;
  /** As it was registered. */
  path: string;
  function_id: string;
  metadata?: unknown;
  condition?: string;
  middleware: string[];
  queue?: string;
  /** Whether its function is a workflow. */
  workflow?: boolean;
  /** What its job or its run gets. */
  input?: "request" | "body";
  dedup?: { header: string; windowMs: number };
  /** Of the triggers with one key, the latest is in force. */
  registeredAt: number;
}

const DEFAULT_DEDUP_WINDOW_MS = 3 * 24 * 60 * 60_000;

const functionId = z.string().min(1).max(LIMITS.nameBytes);

export const routeAddress = z.object({
  api_path: z.string().max(1024),
  http_method: optional(z.string().toUpperCase().pipe(z.enum(METHODS))),
});

const triggerConfig = routeAddress.extend({
  condition_function_id: optional(z.string()),
  middleware_function_ids: optional(z.array(functionId).max(100)),
  queue: optional(z.string().min(1)),
  workflow: optional(z.boolean()),
  input: optional(z.enum(["request", "body"])),
  dedup_header: optional(z.string().regex(/^[\w-]+$/, { error: "Expected a header's name, such as Idempotency-Key." })),
  dedup_window: optional(duration()),
  // iii ignores other keys, and programs have this one for their readers.
  description: z.unknown().optional(),
});

export function keyOf({ api_path, http_method = "GET" }: z.output<typeof routeAddress>): string {
  return `${http_method} /${shapeOf(patternOf(api_path))}`;
}

/** Whether a request is stored, as a job or a run, and answered with 202. Such a route needs no worker. */
export function storesRequests({ queue, workflow }: Route): boolean {
  return queue !== undefined || workflow === true;
}

/** Known only of the functions of this engine's workers. */
export function isWorkflow({ functions }: Engine, functionId: string): boolean {
  return Object(functions.find(functionId)?.details.metadata).workflow === true;
}

/** Throws for a config that is not understood. */
export function routeOf(engine: Engine, { function_id, config, metadata }: Trigger): Route {
  const given = parseRequest(triggerConfig, config);
  const { dedup_header: header, dedup_window: windowMs } = given;
  const condition = given.condition_function_id || undefined;
  if (condition) checkName("condition function id", condition);
  const route: Route = {
    key: keyOf(given),
    method: given.http_method ?? "GET",
    path: given.api_path,
    function_id,
    metadata,
    condition,
    middleware: given.middleware_function_ids ?? [],
    queue: given.queue,
    workflow: given.workflow ?? isWorkflow(engine, function_id),
    input: given.input,
    dedup: header ? { header: header.toLowerCase(), windowMs: windowMs ?? DEFAULT_DEDUP_WINDOW_MS } : undefined,
    registeredAt: engine.clock.now(),
  };
  if (windowMs && !(header && given.queue))
    throw new EngineError(
      "deserialization_error",
      "dedup_window: It applies to a queue and a dedup_header. Give both.",
    );
  if ((header || given.input) && !storesRequests(route)) {
    throw new EngineError(
      "deserialization_error",
      `${header ? "dedup_header" : "input"}: It applies to a route that stores its requests. Add a queue, or workflow: true if the function is a workflow.`,
    );
  }
  return route;
}
