import { EngineError } from "@iii-ts/core";
import { checkName, LIMITS } from "@iii-ts/core/protocol";
import { RESERVED_SCOPE_PREFIX } from "@iii-ts/core/worker";
import { isStreamScope } from "@iii-ts/store";

/** This worker's own scopes, of which every shard has its own. Changes in these fire no trigger. */
export const RESERVED = {
  triggers: `${RESERVED_SCOPE_PREFIX}triggers`,
  epochs: `${RESERVED_SCOPE_PREFIX}epochs`,
  trails: `${RESERVED_SCOPE_PREFIX}trails`,
  idempotency: `${RESERVED_SCOPE_PREFIX}idempotency`,
  taggedIdempotency: `${RESERVED_SCOPE_PREFIX}tagged-idempotency`,
  turns: `${RESERVED_SCOPE_PREFIX}turns`,
} as const;

export function isReserved(scope: string): boolean {
  return scope.startsWith(RESERVED_SCOPE_PREFIX);
}

/** Whether the state functions and state triggers can see it. */
export function isVisible(scope: string): boolean {
  return !isReserved(scope) && !isStreamScope(scope);
}

export function checkScope(scope: string): void {
  checkName("scope", scope, LIMITS.keyBytes);
  if (isReserved(scope)) {
    throw new EngineError(
      "INVALID_NAME",
      `Scopes that start with "${RESERVED_SCOPE_PREFIX}" are the engine's own. Use another scope.`,
    );
  }
  if (isStreamScope(scope)) {
    throw new EngineError("INVALID_NAME", "That scope belongs to the streams. Use the stream:: functions for it.");
  }
}

export function checkKey(key: string, role = "key"): void {
  checkName(role, key, LIMITS.keyBytes);
}
