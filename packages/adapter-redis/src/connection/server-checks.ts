import type { Guarantees } from "@iii-ts/core";
import type { Redis } from "ioredis";
import { locationOf, type RedisConfig } from "../config.ts";
import { serversOf } from "./client.ts";
import { unusable } from "./connect.ts";
import type { Connection } from "./connection.ts";
import { isReplyError } from "./failures.ts";

/** The fields of INFO, and the sync settings where the server reveals them. */
type Facts = Record<string, string | undefined>;

type Durability = [Guarantees["survives"], note?: string];

const WEAKEST_FIRST: Guarantees["survives"][] = ["nothing", "unknown", "process-kill", "power-loss"];

async function factsOf(server: Redis): Promise<Facts> {
  const facts: Facts = {};
  for (const [, name, value] of (await server.info()).matchAll(/^(\w+):(.*)$/gm)) facts[name as string] = value;
  try {
    const pairs = (await server.config("GET", "*appendfsync*")) as string[];
    for (let at = 0; at < pairs.length; at += 2) facts[pairs[at] as string] = pairs[at + 1];
  } catch (error) {
    // Managed services block CONFIG.
    if (!isReplyError(error)) throw error;
  }
  return facts;
}

function mayEvict({ maxmemory_policy = "noeviction" }: Facts): boolean {
  return maxmemory_policy !== "noeviction";
}

function problemWith(facts: Facts, config: RedisConfig): string | undefined {
  if (Number.parseInt(facts.redis_version ?? "7", 10) < 7) {
    return `it is version ${facts.redis_version}, and the adapter needs 7.0 or later.`;
  }
  if (facts.redis_mode === "sentinel") return "it is a sentinel. List it under sentinel.nodes, with sentinel.name.";
  if (facts.cluster_enabled === "1" && !config.cluster) return "it is a node of a Redis Cluster. Set cluster: true.";
  if (facts.role === "slave" && !config.cluster) return "it is a read-only replica. Give the address of its master.";
  if (mayEvict(facts) && !config.allow_eviction) {
    return (
      `its maxmemory-policy is ${facts.maxmemory_policy}, so it may delete state and jobs when memory runs short. ` +
      "Set maxmemory-policy to noeviction."
    );
  }
  return undefined;
}

function durabilityOf(facts: Facts): Durability {
  const { aof_enabled, appendfsync } = facts;
  if (mayEvict(facts)) return ["nothing", "Redis may delete state and jobs when memory runs short."];
  if (aof_enabled === "0") {
    return ["nothing", "A crash of Redis loses all writes since its last snapshot, if any. Set appendonly yes."];
  }
  if (!appendfsync) return ["unknown", "Redis does not reveal appendfsync, so it may answer before it has synced."];
  if (appendfsync !== "always") {
    const loss = appendfsync === "everysec" ? "a second or two of writes, as may a crash on a slow disk" : "writes";
    return ["process-kill", `With appendfsync ${appendfsync}, power loss may lose ${loss}. Set appendfsync always.`];
  }
  if (facts["no-appendfsync-on-rewrite"] === "yes") {
    return ["process-kill", "With no-appendfsync-on-rewrite yes, power loss during a rewrite may lose writes."];
  }
  return ["power-loss"];
}

/** Refuses a deployment that cannot keep the data, and says what one that can will survive. */
export async function checkServers(connection: Connection, config: RedisConfig): Promise<Guarantees> {
  const masters = await connection.read((client) => Promise.all(serversOf(client, "master").map(factsOf)));
  for (const facts of masters) {
    const problem = problemWith(facts, config);
    if (problem) throw unusable(config, problem);
  }
  const levels = masters.map(durabilityOf);
  if (config.sentinel || masters.some(({ connected_slaves }) => Number(connected_slaves) > 0)) {
    levels.push(["unknown", "Redis replicates asynchronously, so a failover may lose the last acknowledged writes."]);
  }
  return {
    survives: WEAKEST_FIRST.find((weakest) => levels.some(([level]) => level === weakest)) ?? "unknown",
    shared: true,
    location: locationOf(config),
    notes: [...new Set(levels.flatMap(([, note]) => note ?? []))],
  };
}
