import { once } from "node:events";
import { connect } from "node:net";
import type { Address } from "../config.ts";
import { ANSWER_MS, type Straggler, type Witness } from "./witness.ts";

/** Time for whoever fails over by hand, or by a name in DNS, to stop the old master or send its clients away. */
const FAILOVER_MS = 20_000;
/** How long a replica that has gone is reported as missing. */
const MISSED_FOR_MS = 600_000;

async function isListening({ host, port }: Address): Promise<boolean> {
  const socket = connect({ host, port, signal: AbortSignal.timeout(ANSWER_MS) });
  return once(socket, "connect").then(
    () => Boolean(socket.destroy()),
    () => false,
  );
}

/** One that left but still runs may have been promoted. One that fell silent may be where the master is cut off from. */
async function hintsAtFailover({ replica, hasLeft, since }: Straggler): Promise<boolean> {
  if (performance.now() > since + FAILOVER_MS) return false;
  return hasLeft ? isListening(replica) : replica.isSilent;
}

/** Without Sentinel or Cluster nobody can confirm a master, so this one allows time for a failover to finish. */
export function plainWitness(): Witness {
  const lostAt = new Map<string, number>();
  return {
    awaited: `it is back, or ${FAILOVER_MS / 1000} s have shown that no failover is under way`,
    async ask(_server, { stragglers, connected }) {
      const now = performance.now();
      for (const { replica } of stragglers) lostAt.set(replica.name, now);
      for (const [name, time] of lostAt) if (now > time + MISSED_FOR_MS) lostAt.delete(name);
      const replicas = new Set([...connected.map(({ name }) => name), ...lostAt.keys()]).size;
      const hints = await Promise.all(stragglers.map(hintsAtFailover));
      return { replicas, heardAt: hints.includes(true) ? undefined : performance.now() };
    },
  };
}
