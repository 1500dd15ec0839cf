import type { Guarantees, Logger } from "@iii-ts/core";
import { ignore } from "@iii-ts/core/protocol";
import type { Redis } from "ioredis";
import { locationOf, type RedisConfig } from "../config.ts";
import { type Client, createSentinelClient, isCluster, serversOf } from "../server/client.ts";
import { Unreplicated } from "../server/failures.ts";
import { parseInfo } from "../server/info.ts";
import { clusterWitness } from "./cluster-witness.ts";
import { type Mark, MasterWatch } from "./master-watch.ts";
import { plainWitness } from "./plain-witness.ts";
import { type Report, reportOf } from "./report.ts";
import { sentinelWitness } from "./sentinel-witness.ts";
import { ANSWER_MS, type Witness } from "./witness.ts";

const REFRESH_MS = 1000;
const LONE_MASTER = "role:master\r\nconnected_slaves:0";
const LEAST_PATIENCE_MS = 2000;
/** WAIT ends the master's stream with a request for acknowledgements, of this length. Any write of ours is longer. */
const ACK_REQUEST_BYTES = 37;

/** The worst failure that loses nothing, and a sentence on what a worse one would do. */
export type Durability = [Guarantees["survives"], note?: string];

function standingOf({ replicas, witness }: MasterWatch): Durability[] {
  const { following, total, isInDoubt } = replicas;
  if (total === 0) return [];
  if (isInDoubt) return [["power-loss", `A replica is missing, so calls wait until ${witness.awaited}.`]];
  if (following === total) return [["power-loss", "Writes wait for every replica, so a failover loses none."]];
  return [["unknown", `Writes reach ${following} of ${total} replicas, so a failover may lose some.`]];
}

/** Holds back each reply until no failover can undo what it tells. */
export class Replication {
  /** False on a server that keeps INFO from scripts, whose replicas cannot be waited for. */
  isInformed = true;
  readonly #client: Client;
  readonly #config: RedisConfig;
  readonly #baseDir: string;
  readonly #log: Logger;
  /** By history. A plain server is watched only from when it has a replica. */
  readonly #watches = new Map<string, MasterWatch>();
  readonly #timer = setInterval(() => this.#refresh(), REFRESH_MS).unref();
  #wasSafe = true;

  constructor(client: Client, config: RedisConfig, { baseDir, log }: { baseDir: string; log: Logger }) {
    this.#client = client;
    this.#config = config;
    this.#baseDir = baseDir;
    this.#log = log;
  }

  get standings(): Durability[] {
    return [...this.#watches.values()].flatMap(standingOf);
  }

  /** Whether a reply that came with this text of INFO may have to wait. Cheap, since every reply asks. */
  concerns(info: string): boolean {
    this.isInformed = info !== "";
    return this.isInformed && !(this.#isPlain && this.#watches.size === 0 && info.includes(LONE_MASTER));
  }

  /** Starts to watch every master, and learns how each stands. */
  async survey(): Promise<void> {
    await Promise.all(serversOf(this.#client, "master").map(async (server) => (await this.#watch(server))?.inquire()));
  }

  /** Resolves once the replicas have all that a script saw, and all that it may have written. */
  async confirm(report: Report, mayHaveWritten: boolean, mark: Mark, deadline: number): Promise<void> {
    try {
      if (!report.isMaster) throw new Error("the master has changed");
      const watch = this.#watches.get(report.history) ?? (await this.#find(report));
      watch?.replicas.observe(report);
      await watch?.reach(mayHaveWritten ? Infinity : report.offset - ACK_REQUEST_BYTES, mark, deadline);
    } catch (error) {
      throw new Unreplicated(error);
    }
  }

  close(): void {
    clearInterval(this.#timer);
  }

  get #isPlain(): boolean {
    return !this.#config.sentinel && !this.#config.cluster;
  }

  /** A cluster's client does not say which node answered, so each is asked for its history. */
  async #find(report: Report): Promise<MasterWatch | undefined> {
    if (!isCluster(this.#client)) return this.#adopt(this.#client, report);
    const searches = serversOf(this.#client, "all").map(async (server) => {
      await this.#watch(server);
      return this.#watches.get(report.history) ?? Promise.reject(new Error("the master has changed"));
    });
    return Promise.any(searches);
  }

  async #watch(server: Redis): Promise<MasterWatch | undefined> {
    const report = reportOf(parseInfo(await server.info("replication")));
    return this.#watches.get(report.history) ?? this.#adopt(server, report);
  }

  #adopt(server: Redis, report: Report): MasterWatch | undefined {
    if (!report.isMaster || (this.#isPlain && report.replicas.length === 0)) return undefined;
    const patienceMs = Math.max(this.#config.call_timeout_ms * 0.4, LEAST_PATIENCE_MS);
    const watch = new MasterWatch(server, report, this.#newWitness(), patienceMs);
    this.#watches.set(report.history, watch);
    return watch;
  }

  #newWitness(): Witness {
    const { sentinel } = this.#config;
    if (isCluster(this.#client)) return clusterWitness(this.#client);
    if (!sentinel) return plainWitness();
    return sentinelWitness(sentinel.name, sentinel.nodes, (address) =>
      createSentinelClient(this.#config, this.#baseDir, address, ANSWER_MS),
    );
  }

  #refresh(): void {
    for (const [history, watch] of this.#watches) {
      if (watch.isOver || watch.server.status === "end") this.#watches.delete(history);
      else watch.refresh().catch(ignore);
    }
    const [, risk] = this.standings.find(([survives]) => survives === "unknown") ?? [];
    const isSettled = ![...this.#watches.values()].some(({ replicas }) => replicas.isInDoubt);
    if (!isSettled || this.#wasSafe === !risk) return;
    this.#wasSafe = !risk;
    const location = locationOf(this.#config);
    if (risk) this.#log.warn({ location }, risk);
    else this.#log.info({ location }, "Writes reach every replica that Redis has");
  }
}
