import { checkValue } from "@iii-ts/core/protocol";

/** A request or an event wraps the value that the nesting limit is about. The engine checks that value exactly. */
const WRAPPER_LEVELS = 8;

/** Throws on what JSON would alter or the engine could not read: non-finite numbers, cycles, deep nesting. */
export function checkSendable(value: unknown): void {
  checkValue(value, WRAPPER_LEVELS);
}
