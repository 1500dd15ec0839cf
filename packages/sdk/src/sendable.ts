import { checkValue } from "@iii-ts/protocol";

/** A request or an event wraps the value that the nesting limit is about. The engine checks that value exactly. */
const WRAPPER_LEVELS = 8;

/** Throws on what JSON would lose or the engine could not read. `name` starts the path in the message. */
export function checkSendable(value: unknown, name?: string): void {
  checkValue(value, WRAPPER_LEVELS, name);
}
