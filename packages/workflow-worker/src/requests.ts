import { z } from "@iii-ts/core";
import { activationIdOf, checkName, encodeValue, LIMITS, RUN_LIMITS } from "@iii-ts/core/protocol";
import { optional } from "@iii-ts/core/worker";
import { SEPARATOR } from "./records/keys.ts";

/** A text that every backend can store. */
function storable(role: string, maxBytes: number): z.ZodType<string> {
  return z
    .string()
    .min(1)
    .refine((text) => {
      checkName(role, text, maxBytes);
      return true;
    });
}

export const workflowId = storable("workflow's id", LIMITS.nameBytes - activationIdOf("").length).refine(
  (id) => !id.includes(SEPARATOR),
  "Expected an id without control characters.",
);
export const runId = storable("run's id", RUN_LIMITS.idBytes);
export const runKey = storable("run's key", RUN_LIMITS.idBytes);
export const stepName = storable("name", LIMITS.nameBytes);
export const tagName = z.string().regex(/^[\w.-]{1,64}$/, "Expected up to 64 letters, digits, dots and hyphens.");
export const anyValue = z.unknown().optional();

export const addressed = z.object({ workflow: workflowId, id: runId });

export const startRequest = z.object({
  workflow: workflowId,
  id: optional(runId),
  input: anyValue,
  key: optional(runKey),
  tag: optional(tagName),
});

export function checkSize(role: string, value: unknown, maxBytes: number = RUN_LIMITS.valueBytes): string {
  return encodeValue(value, maxBytes, `the limit for ${role}`);
}
