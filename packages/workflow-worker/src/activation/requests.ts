import { z } from "@iii-ts/core";
import { LONGEST_DURATION_MS, STEP_KINDS } from "@iii-ts/core/protocol";
import { addressed, anyValue, stepName } from "../requests.ts";

// What the SDK sends while it runs a workflow. `Commit` in the protocol describes it.

const position = z.int().min(0);
const token = z.string().regex(/^[\w.-]{1,64}$/);
const span = z.number().min(0).max(LONGEST_DURATION_MS).transform(Math.ceil);
const stepId = { kind: z.enum(STEP_KINDS), name: stepName, occurrence: z.int().min(1) };
const error = z.looseObject({ name: z.string(), message: z.string() });
const tries = {
  started_at: z.number().optional(),
  attempts: position.optional(),
  errors: z.array(z.object({ at: z.number(), name: z.string(), message: z.string() })).optional(),
};
const target = { scope: z.string().optional(), key: z.string().optional() };

const record = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("result"),
    ...stepId,
    ...tries,
    ...target,
    value: anyValue,
    error: error.optional(),
    timed_out: z.literal(true).optional(),
    order: position.optional(),
    came_at: z.number().optional(),
    undoable: z.literal(true).optional(),
  }),
  z.object({
    type: z.literal("wait"),
    ...stepId,
    ...target,
    wait_ms: span.optional(),
    until: position.optional(),
    job: anyValue,
    input: anyValue,
  }),
  z.object({
    type: z.literal("failure"),
    ...stepId,
    ...tries,
    error,
    max_retries: position.optional(),
    backoff_ms: span.optional(),
  }),
  z.object({ type: z.literal("withdraw"), ...stepId, awaited: z.boolean().optional() }),
  z.object({ type: z.literal("began"), ...stepId }),
  z.object({ type: z.literal("refused"), name: stepName, order: position, error }),
  z.object({ type: z.literal("unwind"), error: error.optional() }),
]);

const release = z.discriminatedUnion("type", [
  z.object({ type: z.literal("suspend") }),
  z.object({ type: z.literal("yield") }),
  z.object({ type: z.literal("pause"), error, code: token.optional(), in_doubt: z.boolean().optional() }),
  z.object({ type: z.literal("continue"), input: anyValue, unread: z.array(position) }),
  z.object({
    type: z.literal("end"),
    status: z.enum(["done", "failed", "cancelled"]),
    value: anyValue,
    error: error.optional(),
  }),
]);

/** `seen` is how far the worker has read the journal. */
export const owning = addressed.extend({ uid: token, owner: token, seen: position });
export const claimRequest = owning.extend({ job: token });
export const journalRequest = addressed.extend({ uid: token.optional(), from: position, to: position.optional() });
export const commitRequest = owning.extend({
  number: position,
  records: z.array(record),
  discard: z.array(position).optional(),
  progress: anyValue,
  running: z
    .array(z.object({ kind: stepId.kind, name: stepName, since: z.number() }))
    .max(20)
    .optional(),
  transaction: anyValue,
  release: release.optional(),
});
