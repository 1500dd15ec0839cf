import { codeOf } from "@iii-ts/protocol";

/** A rejection handler that gives `undefined` where the backend lacks the feature, for the next best thing to follow. */
export function ifUnsupported(error: unknown): undefined {
  if (codeOf(error) !== "UNSUPPORTED") throw error;
  return undefined;
}
