import { startCluster, startSentinel, until } from "../../test-support/redis-deployments.ts";

const DOWN_AFTER_MS = 2000;

/** A sentinel ends the connections of a server whose role it changes. */
const replicationOf = (node) => node.cli("info", "replication").catch(() => "");
export const isMaster = async (node) => (await replicationOf(node)).includes("role:master");
const areAll = async (nodes, holds) => (await Promise.all(nodes.map(holds))).every(Boolean);

/**
 * Gives a pair's master and replica, once the replica is up to date and all agree on the roles.
 * Only then does a failover promise to lose nothing.
 */
async function settle(pair, isAgreed) {
  let master;
  let replica;
  await until(async () => {
    [master, replica] = (await isMaster(pair[0])) ? pair : pair.toReversed();
    const isFollowed = (await replicationOf(master)).includes(`port=${replica.port},state=online`);
    return isFollowed && (await replicationOf(replica)).includes("link_status:up") && isAgreed(master, replica);
  });
  return { master, replica };
}

export async function startFailingSentinel() {
  const { master, replica, sentinels, stop } = await startSentinel({ sentinels: 3, downAfterMs: DOWN_AFTER_MS });
  const isAgreed = ({ port }) =>
    areAll(sentinels, async ({ cli }) => {
      const [own, others] = await Promise.all(["master", "replicas"].map((about) => cli("sentinel", about, "main")));
      return own.includes(`port\n${port}\n`) && own.includes("flags\nmaster\n") && others.includes("flags\nslave\n");
    });
  return {
    settings: { sentinel: { name: "main", nodes: sentinels.map(({ port }) => `127.0.0.1:${port}`) } },
    settle: () => settle([master, replica], isAgreed),
    // The command fails while the sentinel's news of the replica is stale.
    switchOver: () => until(async () => (await sentinels[0].cli("sentinel", "failover", "main")) === "OK"),
    stop,
  };
}

export async function startFailingCluster() {
  const cluster = await startCluster({ config: [`cluster-node-timeout ${DOWN_AFTER_MS}`] });
  const pairs = [];
  for (const master of cluster.masters) pairs.push([master, await cluster.addReplica(master)]);
  const isAgreed = ({ id }) =>
    areAll(pairs.flat(), async ({ cli }) => {
      const [nodes, info] = await Promise.all([cli("cluster", "nodes"), cli("cluster", "info")]);
      return nodes.includes(`slave ${id}`) && !nodes.includes("fail") && info.includes("cluster_state:ok");
    });
  return {
    settings: cluster.settings,
    settle: (index) => settle(pairs[index], isAgreed),
    switchOver: (replica) => replica.cli("cluster", "failover"),
    stop: cluster.stop,
  };
}
