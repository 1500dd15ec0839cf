import { EngineError, nearestName, notConfigured, STANDARD_WORKERS, type TriggerDetails } from "@iii-ts/protocol";
import type { Peer } from "../calls/peer.ts";
import type { Engine } from "./engine.ts";

// What a caller is told about a function or a trigger type that nobody provides.

/** Workers start in any order, so a trigger's provider may come this much later without a word. */
const PROVIDER_WAIT_MS = 10_000;

export function functionNotFound(engine: Engine, functionId: string, where = "this engine"): EngineError {
  const owner = STANDARD_WORKERS.find(({ prefixes }) => prefixes.some((prefix) => functionId.startsWith(prefix)));
  const nearest = owner && nearestName(functionId, engine.local.handlers.keys());
  const remedy =
    owner && !engine.triggers.providerOf(owner.triggerType)
      ? notConfigured(owner.name)
      : nearest
        ? `Did you mean ${nearest}?`
        : "Check the id, or start its worker.";
  return new EngineError(
    "function_not_found",
    `No worker on ${where} has registered the function ${JSON.stringify(functionId)}. ${remedy}`,
  );
}

/** Logs and reports a trigger whose type has no provider: at once for a built-in type, and else after a wait. */
export function watchForProvider(
  engine: Engine,
  { id, trigger_type, function_id }: Omit<TriggerDetails, "config">,
  owner: Peer,
  report?: (message: string) => void,
): void {
  const { triggers, lifecycle } = engine;
  if (triggers.providerOf(trigger_type) || lifecycle.phase === "draining" || lifecycle.phase === "stopped") return;
  const builtIn = STANDARD_WORKERS.find(({ triggerType }) => triggerType === trigger_type);
  const complain = (): void => {
    const isWaiting = triggers.all().some((trigger) => trigger.id === id && trigger.owner === owner);
    if (!isWaiting || triggers.providerOf(trigger_type)) return;
    const known = triggers.providers().map(({ type }) => type.id);
    const message = builtIn
      ? notConfigured(builtIn.name)
      : `No worker provides the trigger type ${JSON.stringify(trigger_type)} (provided: ${known.join(", ")}). The trigger starts when one does.`;
    engine.log.warn({ trigger_type, function_id, error: message }, "A trigger waits for a worker to provide its type");
    report?.(message);
  };
  if (builtIn && lifecycle.phase === "serving") {
    complain();
    return;
  }
  const cancel = engine.clock.after(PROVIDER_WAIT_MS, () => {
    stopListening();
    complain();
  });
  const stopListening = lifecycle.drained.add(cancel);
}
