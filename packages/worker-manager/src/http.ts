// For other workers that serve HTTP. Importing it registers nothing, so any copy of this package can be used.
import type { Engine } from "@iii-ts/core/worker";
import type { AccessConfig } from "./access.ts";

export { type AccessConfig, type AccessRequest, AccessRule, accessSettings, type Refusal } from "./access.ts";
export { listen } from "./listen.ts";

/** The access settings of an engine's listeners, in order. Found by shape, because this package may be loaded twice. */
export function listenerAccess(engine: Engine): AccessConfig[] {
  return engine.lifecycle.workers.flatMap(
    ({ worker }) => (worker as { accessConfig?: AccessConfig }).accessConfig ?? [],
  );
}
