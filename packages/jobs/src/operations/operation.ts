import { type Engine, EngineError, z } from "@iii-ts/core";
import { backendFailureAs, checkName } from "@iii-ts/core/protocol";
import { type CallKind, optional, parseRequest } from "@iii-ts/core/worker";

export const OPERATIONS_WORKER = "iii-queue";

interface Operation<Request> {
  id: string;
  description: string;
  kind: CallKind;
  /** iii's code for a failure of the backend. Without it, the adapter's own code is reported. */
  failureCode?: string;
  request: z.ZodType<Request>;
  run(request: Request): Promise<unknown>;
}

export function registerOperation<Request>(engine: Engine, operation: Operation<Request>): void {
  const { id, description, kind, failureCode, request, run } = operation;
  engine.registerFunction(
    id,
    (payload, context) => {
      const result = context.inOrder(kind, () => run(parseRequest(request, payload)));
      return failureCode ? result.catch(backendFailureAs(failureCode)) : result;
    },
    { description, worker: OPERATIONS_WORKER },
  );
}

/** Leaves room for the prefix and the suffix that the engine adds to names and ids. */
const LONGEST_REFERENCE_BYTES = 256;

export const named = z.object({ queue: optional(z.string()), topic: optional(z.string()) });
export const identified = named.extend({ message_id: optional(z.string()) });

export type Identified = z.output<typeof identified>;

function required(value: string | undefined, field: string, code: string): string {
  if (!value) throw new EngineError(code, `"${field}" is missing or empty.`);
  checkName(field, value, LONGEST_REFERENCE_BYTES);
  return value;
}

/** A request may say `queue` or `topic`. `field` is the one that iii documents, and decides the error's code. */
export function nameIn({ queue, topic }: z.output<typeof named>, field: "queue" | "topic" = "queue"): string {
  if (queue && topic && queue !== topic)
    throw new EngineError("deserialization_error", "queue and topic are two names for one field. Give only one.");
  return required(queue || topic, field, field === "queue" ? "queue_not_set" : "topic_required");
}

export function messageIdIn({ message_id }: Identified): string {
  return required(message_id, "message_id", "message_id_not_set");
}

export async function sumOver<Item>(items: readonly Item[], count: (item: Item) => Promise<number>): Promise<number> {
  return (await Promise.all(items.map(count))).reduce((sum, each) => sum + each, 0);
}
