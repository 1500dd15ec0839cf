import { z } from "zod";
import type { CallKind } from "../../engine/call-order.ts";
import type { Engine } from "../../engine/engine.ts";
import { optional, parseRequest } from "../../engine/request.ts";
import { backendFailureAs, EngineError } from "../../errors.ts";
import { checkName } from "../../limits.ts";

export const OPERATIONS_WORKER = "iii-queue";

export interface Operation {
  id: string;
  description: string;
  kind: CallKind;
  /** iii's code for a failure of the backend. Without it, the adapter's own code is reported. */
  failureCode?: string;
  run(payload: unknown): Promise<unknown>;
}

export function registerOperation(engine: Engine, { id, description, kind, failureCode, run }: Operation): void {
  engine.registerFunction(
    id,
    (payload, context) => {
      const result = context.inOrder(kind, () => run(payload));
      return failureCode ? result.catch(backendFailureAs(failureCode)) : result;
    },
    { description, worker: OPERATIONS_WORKER },
  );
}

/** Leaves room for the prefix and the suffix that the engine adds to names and ids. */
const LONGEST_REFERENCE_BYTES = 256;

const named = z.object({ queue: optional(z.string()), topic: optional(z.string()) });
const identified = z.object({ message_id: optional(z.string()) });

function required(value: string | undefined, field: string, code: string): string {
  if (!value) throw new EngineError(code, `"${field}" is missing or empty.`);
  checkName(field, value, LONGEST_REFERENCE_BYTES);
  return value;
}

/** A request may say `queue` or `topic`. `field` is the one that iii documents, and decides the error's code. */
export function nameIn(payload: unknown, field: "queue" | "topic" = "queue"): string {
  const { queue, topic } = parseRequest(named, payload);
  return required(queue || topic, field, field === "queue" ? "queue_not_set" : "topic_required");
}

export function messageIdIn(payload: unknown): string {
  return required(parseRequest(identified, payload).message_id, "message_id", "message_id_not_set");
}

export async function sumOver<Item>(items: readonly Item[], count: (item: Item) => Promise<number>): Promise<number> {
  return (await Promise.all(items.map(count))).reduce((sum, each) => sum + each, 0);
}
