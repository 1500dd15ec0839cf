import { EngineError } from "@iii-ts/protocol";

const REQUIRED_METHODS = {
  "state adapter": ["get", "set", "delete", "update", "list", "listGroups", "destroy"],
  "queue adapter": ["enqueue", "subscribe", "unsubscribe", "destroy"],
  "queue transport": ["enqueue", "subscribe", "unsubscribe"],
} as const;

export function invalidAdapter(name: string, problem: string): EngineError {
  return new EngineError("INVALID_ADAPTER", `The factory of the adapter "${name}" ${problem}`);
}

/** Throws unless what a factory made has every required method. */
export function checkShape(name: string, shape: keyof typeof REQUIRED_METHODS, made: unknown): void {
  const required = REQUIRED_METHODS[shape];
  const missing = required.filter((method) => typeof Object(made)[method] !== "function");
  if (missing.length === 0) return;
  const result = made === undefined || made === null ? "nothing" : `something without ${missing.join(", ")}`;
  throw invalidAdapter(name, `returned ${result}. A ${shape} has the methods ${required.join(", ")}.`);
}
