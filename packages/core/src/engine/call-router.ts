import type { Peer } from "../calls/peer.ts";
import type { Engine } from "./engine.ts";
import type { ServiceName } from "./services.ts";

/**
 * Carries calls, void calls and conditions to functions that no worker of this engine has. Jobs are claimed only for
 * the functions in `engine.functions`, so a router never draws any here. It calls `engine.functions.changed()` when
 * its answers change, so that the jobs which wait for a condition are looked at again.
 */
export interface CallRouter {
  /**
   * The peer that would carry one call. Asking commits to nothing. Without `caller`, the answer tells whether the
   * function is known to be elsewhere. With one, the peer may also be one that first looks for the function.
   */
  peerFor(functionId: string, caller?: Peer): Peer | undefined;
  /** Whether a shutdown should wait for it. */
  readonly isBusy?: boolean;
}

export const CALL_ROUTER: ServiceName<CallRouter> = { name: "call router" };

/** Asked only once this engine's own workers have been ruled out, so that their calls pay nothing for it. */
export function peerElsewhere(engine: Engine, functionId: string, caller?: Peer): Peer | undefined {
  return engine.services.find(CALL_ROUTER)?.peerFor(functionId, caller);
}
