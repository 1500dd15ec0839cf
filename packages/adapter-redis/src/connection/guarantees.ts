import type { Guarantees } from "@iii-ts/core";
import { locationOf, type RedisConfig } from "../config.ts";
import type { Durability, Replication } from "../replication/replication.ts";
import type { Facts } from "../server/info.ts";
import { mayEvict } from "./server-checks.ts";

const WEAKEST_FIRST: Guarantees["survives"][] = ["nothing", "unknown", "process-kill", "power-loss"];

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

function failoverRisksOf(masters: Facts[], config: RedisConfig, replication: Replication | undefined): Durability[] {
  if (replication?.isInformed) return replication.standings;
  if (!config.sentinel && !masters.some(({ connected_slaves }) => Number(connected_slaves) > 0)) return [];
  const cause = replication ? "Redis keeps INFO from scripts" : "wait_for_replicas is false";
  return [["unknown", `Since ${cause}, a failover may lose the last acknowledged writes.`]];
}

/** What the data survives at the time of asking, which changes as replicas and masters come and go. */
export function liveGuarantees(
  config: RedisConfig,
  masters: () => Facts[],
  replication: Replication | undefined,
  place: () => string[],
): Guarantees {
  const levels = (): Durability[] =>
    masters()
      .map(durabilityOf)
      .concat(failoverRisksOf(masters(), config, replication));
  return {
    shared: true,
    location: locationOf(config),
    get survives() {
      return WEAKEST_FIRST.find((weakest) => levels().some(([level]) => level === weakest)) ?? "unknown";
    },
    get notes() {
      return [...new Set(levels().flatMap(([, note]) => note ?? [])), ...place()];
    },
  };
}
