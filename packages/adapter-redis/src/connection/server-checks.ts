import type { Redis } from "ioredis";
import type { RedisConfig } from "../config.ts";
import { serversOf } from "../server/client.ts";
import { isReplyError } from "../server/failures.ts";
import { type Facts, factsOfPairs, parseInfo } from "../server/info.ts";
import { unusable } from "./connect.ts";
import type { Connection } from "./connection.ts";

/** The fields of INFO, and the sync settings where the server reveals them. */
async function factsOf(server: Redis): Promise<Facts> {
  const facts = parseInfo(await server.info());
  try {
    Object.assign(facts, factsOfPairs((await server.config("GET", "*appendfsync*")) as string[]));
  } catch (error) {
    // Managed services block CONFIG.
    if (!isReplyError(error)) throw error;
  }
  return facts;
}

/** The volatile policies take only keys that have a lifetime, and none of ours has. */
export function mayEvict({ maxmemory_policy = "noeviction" }: Facts): boolean {
  return maxmemory_policy !== "noeviction" && !maxmemory_policy.startsWith("volatile-");
}

export function problemWith(facts: Facts, config: RedisConfig): string | undefined {
  if (Number.parseInt(facts.redis_version ?? "7", 10) < 7) {
    return `it is version ${facts.redis_version}, and the adapter needs 7.0 or later.`;
  }
  // Valkey calls it server_mode.
  if ((facts.redis_mode ?? facts.server_mode) === "sentinel")
    return "it is a sentinel. List it under sentinel.nodes, with sentinel.name.";
  if (facts.cluster_enabled === "1" && !config.cluster) return "it is a node of a Redis Cluster. Set cluster: true.";
  if (facts.role === "slave" && !config.cluster) return "it is a read-only replica. Give the address of its master.";
  if (mayEvict(facts) && !config.allow_eviction) {
    return (
      `its maxmemory-policy is ${facts.maxmemory_policy}, so it may delete state and jobs when memory runs short. ` +
      "Set maxmemory-policy to noeviction, or to one of the volatile policies."
    );
  }
  return undefined;
}

/** Refuses a deployment that cannot keep the data. Gives what its masters say of themselves. */
export async function checkServers(connection: Connection, config: RedisConfig): Promise<Facts[]> {
  const masters = await connection.read((client) => Promise.all(serversOf(client, "master").map(factsOf)));
  for (const facts of masters) {
    const problem = problemWith(facts, config);
    if (problem) throw unusable(config, problem);
  }
  return masters;
}
