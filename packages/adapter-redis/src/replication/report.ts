import type { Address } from "../config.ts";
import type { Facts } from "../server/info.ts";

export interface Replica extends Address {
  name: string;
  /** False during a full sync. */
  isOnline: boolean;
  /** How much of the master's stream of writes it has acknowledged, in bytes. */
  offset: number;
  /** It has missed an acknowledgement, which a replica sends every second. */
  isSilent: boolean;
}

/** What a server says of its replication. */
export interface Report {
  /** Names one unbroken history of writes. It changes when the server restarts or is promoted. */
  history: string;
  isMaster: boolean;
  /** The length of that history, in bytes. */
  offset: number;
  replicas: Replica[];
}

function replicaOf(line: string): Replica {
  const { ip, port, state, offset, lag } = Object.fromEntries(line.split(",").map((pair) => pair.split("=")));
  return {
    name: `${ip}:${port}`,
    host: ip,
    port: Number(port),
    isOnline: state === "online",
    offset: Number(offset),
    isSilent: Number(lag) > 1,
  };
}

export function reportOf(facts: Facts): Report {
  const replicas: Replica[] = [];
  for (let line = facts.slave0; line; line = facts[`slave${replicas.length}`]) replicas.push(replicaOf(line));
  return {
    history: facts.master_replid ?? "",
    isMaster: facts.role === "master",
    offset: Number(facts.master_repl_offset),
    replicas,
  };
}
