import { ignore } from "@iii-ts/core/protocol";
import type { RedisContext } from "../context.ts";
import { bytesReadBy } from "../server/client.ts";
import type { Claimer } from "./claimer.ts";
import { Shards } from "./shards.ts";

/**
 * A large transfer can hold up the exchanges that renew leases for longer than a lease. This renews them on a spare
 * connection, but only while the usual one is receiving bytes, so that a stuck engine still gives up its jobs.
 * The function returned stops.
 */
export function keepLeases(
  context: RedisContext,
  onlyTag: string | undefined,
  claimers: () => Iterable<Claimer>,
): () => void {
  const { connection, leaseMs, name } = context;
  let spare: Shards | undefined;
  let [bytesRead, progressAt] = [0, 0];
  const timer = setInterval(() => {
    const before = bytesRead;
    bytesRead = bytesReadBy(connection.client);
    if (bytesRead !== before) progressAt = performance.now();
    if (performance.now() > progressAt + Math.min(connection.timeoutMs, leaseMs)) return;
    for (const { inbox, holder, renewedAt } of claimers()) {
      if (performance.now() < renewedAt + leaseMs / 2) continue;
      spare ??= new Shards({ ...context, name: `${name}:spare`, connection: context.openSpare() }, onlyTag);
      spare.call("keepAlive", inbox, { holder }).catch(ignore);
    }
  }, leaseMs / 6).unref();
  return () => clearInterval(timer);
}
