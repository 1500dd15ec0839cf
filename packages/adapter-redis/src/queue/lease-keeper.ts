import { ignore } from "@iii-ts/core/protocol";
import type { Backend } from "../backend.ts";
import { bytesReadBy } from "../server/client.ts";
import type { ConsumerSession } from "./consumer-session.ts";
import { Shards } from "./shards.ts";

/**
 * A large transfer can hold up the exchanges that renew leases for longer than a lease. This renews them on a spare
 * connection, but only while the usual one is getting somewhere, so that a stuck engine still gives up its jobs.
 * The function returned stops.
 */
export function keepLeases(
  backend: Backend,
  onlyTag: string | undefined,
  sessions: () => Iterable<ConsumerSession>,
): () => void {
  const { connection, leaseMs, name } = backend;
  let spare: Shards | undefined;
  let [bytesRead, progressAt] = [0, 0];
  const timer = setInterval(() => {
    const before = bytesRead;
    bytesRead = bytesReadBy(connection.client);
    if (bytesRead !== before) progressAt = performance.now();
    if (performance.now() > progressAt + Math.min(connection.timeoutMs, leaseMs)) return;
    for (const { inbox, holder, renewedAt } of sessions()) {
      if (performance.now() < renewedAt + leaseMs / 2) continue;
      spare ??= new Shards({ ...backend, name: `${name}:spare`, connection: backend.openSpare() }, onlyTag);
      spare.call("keepAlive", inbox, { holder }).catch(ignore);
    }
  }, leaseMs / 6).unref();
  return () => clearInterval(timer);
}
