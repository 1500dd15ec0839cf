import { checkName, EngineError, LIMITS } from "@iii-ts/core";

const RESERVED_PREFIX = "__iii__/";

/** Where the engine keeps its own records. Users can neither see nor write these, and they fire no trigger. */
export const RESERVED = {
  rules: `${RESERVED_PREFIX}triggers`,
  epochs: `${RESERVED_PREFIX}epochs`,
  idempotency: `${RESERVED_PREFIX}idempotency`,
} as const;

export function isReserved(scope: string): boolean {
  return scope.startsWith(RESERVED_PREFIX);
}

export function checkScope(scope: string): void {
  checkName("scope", scope, LIMITS.keyBytes);
  if (isReserved(scope)) {
    throw new EngineError(
      "INVALID_NAME",
      `Scopes that start with "${RESERVED_PREFIX}" are the engine's own. Use another scope.`,
    );
  }
}

export function checkKey(key: string, role = "key"): void {
  checkName(role, key, LIMITS.keyBytes);
}
