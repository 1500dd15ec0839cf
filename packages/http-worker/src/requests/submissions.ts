import { randomUUID } from "node:crypto";
import { type Engine, EngineError, type JsonObject } from "@iii-ts/core";
import { codeOf, ENQUEUE_FUNCTION, messageOf, notConfigured } from "@iii-ts/core/protocol";
import { digest, NO_TRACE } from "@iii-ts/core/worker";
import { publicReceipt } from "@iii-ts/jobs";
import type { DurableStore } from "@iii-ts/store";
import { type Route, storesRequests } from "../routes/route.ts";
import type { RouteTable } from "../routes/route-table.ts";
import { hasStore } from "../routes/stored-routes.ts";
import { Refusal, tooLarge } from "./failures.ts";
import type { Step } from "./step.ts";

const START_FUNCTION = "workflow::start";
/** How a workflow's worker refuses an input that does not fit its schema. */
const INVALID_INPUT = /^NO_RETRY: VALIDATION_FAILED:? ?/;

function asRefusal(error: unknown): unknown {
  const message = messageOf(error);
  if (codeOf(error) === "VALUE_TOO_LARGE") return tooLarge("what this route can store");
  if (codeOf(error) === "GROUP_MISSING")
    return new Refusal(
      400,
      "GROUP_MISSING",
      "The request lacks the field by which this route's queue orders its jobs.",
    );
  return INVALID_INPUT.test(message)
    ? new Refusal(400, "VALIDATION_FAILED", message.replace(INVALID_INPUT, ""))
    : error;
}

/** Stores requests as jobs, or as runs of workflows. */
export class Submissions {
  readonly #engine: Engine;
  readonly #store: DurableStore;
  readonly #routes: RouteTable;

  constructor(engine: Engine, store: DurableStore, routes: RouteTable) {
    this.#engine = engine;
    this.#store = store;
    this.#routes = routes;
  }

  /** Refuses a route at once, if it could not store any request. */
  check(route: Route): void {
    const { queue, function_id } = route;
    if (storesRequests(route) && !hasStore(this.#engine)) {
      throw new EngineError(
        "UNSUPPORTED",
        "A route that stores its requests is kept with state. List an iii-state whose adapter has transactions, such as file.",
      );
    }
    if (route.workflow && !this.#engine.local.handlers.has(START_FUNCTION))
      throw new EngineError("UNSUPPORTED", notConfigured("iii-workflow"));
    try {
      if (queue !== undefined) this.#store.queueJob({ queue, function_id }, NO_TRACE);
    } catch (error) {
      if (codeOf(error) !== "GROUP_MISSING") throw error;
    }
  }

  /** Resolves with a receipt once the request is durable. `identity` is the value of the route's `dedup_header`. */
  async submit(route: Route, request: JsonObject, identity: string | undefined, step: Step): Promise<unknown> {
    const input = route.input === "body" ? request.body : request;
    const id = identity ? digest(`${route.key}\n${identity}`) : undefined;
    try {
      return await (route.queue === undefined
        ? this.#start(route, input, id, step)
        : this.#enqueue(route, input, id, step));
    } catch (error) {
      throw asRefusal(error);
    }
  }

  /** Through the workflow's worker while there is one, because only it can check the input. */
  async #start({ function_id: workflow }: Route, input: unknown, id: string | undefined, step: Step): Promise<unknown> {
    const run_id = id ? `http-${id}` : randomUUID();
    try {
      if (this.#routes.hasWorker(workflow)) return await step.call(workflow, input, { run_id });
    } catch (error) {
      // The id makes it safe to go on without a worker that has just left.
      if (codeOf(error) !== "invocation_stopped" && codeOf(error) !== "function_not_found") throw error;
    }
    return step.call(START_FUNCTION, { workflow, id: run_id, input });
  }

  /** A job's own `dedup_key` is freed when it has run, which is too early for a sender's retry. So a record commits with it. */
  async #enqueue(
    { queue, function_id, dedup }: Route,
    data: unknown,
    id: string | undefined,
    step: Step,
  ): Promise<unknown> {
    const request = { queue, function_id, data };
    if (!dedup || !id) return step.call(ENQUEUE_FUNCTION, request);
    const key = this.#store.keyOf(`seen/${id}`);
    const job = this.#store.queueJob(request, step.trace);
    const { value } = await this.#store.submit({
      keys: [key],
      apply(draft) {
        const earlier = draft.get(key);
        if (earlier) return { id: JSON.parse(earlier.value) as string, isDuplicate: true };
        draft.put(key, JSON.stringify(job.id), draft.now + dedup.windowMs);
        draft.enqueue(job);
        return { id: job.id, isDuplicate: false };
      },
    });
    return publicReceipt(value);
  }
}
