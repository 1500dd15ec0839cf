import { lookup } from "node:dns/promises";
import type { Redis } from "ioredis";
import type { Address } from "../config.ts";
import { type Facts, factsOfPairs } from "../server/info.ts";
import { answersOf, reachedByMajority, type Witness } from "./witness.ts";

/** What one sentinel believes. */
interface View {
  id: string;
  master: Facts;
  /** It sends its clients to the server in question. */
  isForServer: boolean;
  heardAt: number;
  peers: Facts[];
}

function addressOf({ ip, port }: Facts): Address {
  return { host: ip as string, port: Number(port) };
}

async function viewOf(sentinel: Redis, name: string, server: Redis): Promise<View> {
  const askedAt = performance.now();
  const [id, pairs, peers, [host, port]] = (await Promise.all([
    sentinel.call("sentinel", "myid"),
    sentinel.call("sentinel", "master", name),
    sentinel.call("sentinel", "sentinels", name),
    sentinel.call("sentinel", "get-master-addr-by-name", name),
  ]).finally(() => sentinel.disconnect())) as [string, string[], string[][], [string, string]];
  const master = factsOfPairs(pairs);
  const { remoteAddress, remotePort } = server.stream;
  const addresses = await lookup(host, { all: true });
  return {
    id,
    master,
    isForServer: Number(port) === remotePort && addresses.some(({ address }) => address === remoteAddress),
    heardAt: askedAt - Number(master["last-ok-ping-reply"]),
    peers: peers.map(factsOfPairs),
  };
}

/**
 * Confirms a master that most sentinels can reach, since no failover starts without most of them. One that is asked
 * to fail over tells the others only afterwards, so any sentinel can object.
 */
export function sentinelWitness(name: string, seeds: readonly Address[], dial: (at: Address) => Redis): Witness {
  async function everyView(server: Redis): Promise<View[]> {
    const viewsAt = (addresses: readonly Address[]): Promise<View[]> =>
      answersOf(addresses.map((address) => viewOf(dial(address), name, server)));
    const known = await viewsAt(seeds);
    const others = new Map(known.flatMap(({ peers }) => peers).map((peer) => [peer.runid, addressOf(peer)]));
    for (const { id } of known) others.delete(id);
    const views = known.concat(await viewsAt([...others.values()]));
    return [...new Map(views.map((view) => [view.id, view])).values()];
  }

  return {
    awaited: "most sentinels confirm that it is still the master",
    async ask(server) {
      const views = await everyView(server);
      if (views.length === 0) return {};
      const most = (count: (view: View) => unknown): number => Math.max(...views.map((view) => Number(count(view))));
      const epoch = most(({ master }) => master["config-epoch"]);
      const current = views.filter(({ master }) => Number(master["config-epoch"]) === epoch);
      if (!current.every(({ isForServer }) => isForServer)) return { isReplaced: true };
      const replicas = most(({ master }) => master["num-slaves"]);
      if (current.some(({ master }) => master.flags?.includes("failover_in_progress"))) return { replicas };
      const backers = current.filter(({ master }) => !master.flags?.includes("_down"));
      const times = backers.map(({ heardAt }) => heardAt);
      return { replicas, heardAt: reachedByMajority(times, most(({ peers }) => peers.length) + 1) };
    },
  };
}
