import { setTimeout as sleep } from "node:timers/promises";
import { ignore } from "@iii-ts/core/protocol";
import type { Redis } from "ioredis";
import { parseInfo } from "../server/info.ts";
import { ReplicaSet } from "./replica-set.ts";
import { type Report, reportOf } from "./report.ts";
import type { Witness } from "./witness.ts";

/** WAIT holds up its connection, and never ends for a replica that has gone. So it is repeated in short turns. */
const TURN_MS = 100;
/** How soon a replica is missed that the witness knows of, but that has never connected. */
const RECOUNT_MS = 5000;

/** Runs mark.lua, and gives the report from just before its write. */
export type Mark = () => Promise<Report>;

/** Follows one master for one history of writes, and waits for its replicas. */
export class MasterWatch {
  readonly server: Redis;
  readonly replicas: ReplicaSet;
  readonly witness: Witness;
  /** The server has restarted or lost its place. */
  isOver = false;
  readonly #history: string;
  #askedAt = 0;
  #turn: Promise<unknown> = Promise.resolve();
  #nextTurn: Promise<number> | undefined;
  #inquiry: Promise<void> | undefined;

  constructor(server: Redis, report: Report, witness: Witness, patienceMs: number) {
    this.server = server;
    this.witness = witness;
    this.replicas = new ReplicaSet(patienceMs);
    this.#history = report.history;
    this.replicas.observe(report);
  }

  /**
   * Resolves once the replicas have everything up to `offset`. Infinity stands for all that the master has now.
   * Only their offsets count as proof: WAIT covers one connection's writes, and takes any replica for any other.
   */
  async reach(offset: number, mark: Mark, deadline: number): Promise<void> {
    for (let goal = offset; !this.replicas.holds(goal); goal = Math.min(goal, await this.#joinNextTurn(mark))) {
      if (performance.now() < deadline) continue;
      if (!this.replicas.isInDoubt) throw new Error("a replica is behind");
      throw new Error(`a replica is missing, so calls wait until ${this.witness.awaited}`);
    }
  }

  /** Keeps the list of replicas current while no call is waiting for them. */
  async refresh(): Promise<void> {
    const { offset } = await this.#look();
    this.replicas.setCatchUpOffset(offset);
    const { isInDoubt, following, total } = this.replicas;
    if (isInDoubt || following < total || performance.now() > this.#askedAt + RECOUNT_MS) await this.inquire();
  }

  /** Asks the witness. */
  inquire(): Promise<void> {
    const { connected, following } = this.replicas;
    const stragglers = this.replicas.stragglers();
    this.#inquiry ??= this.witness
      .ask(this.server, { connected, following, stragglers })
      .then((verdict) => {
        this.replicas.accept(verdict, stragglers);
        // Connecting again is how the client finds the new master.
        if (verdict.isReplaced && this.server.status === "ready") this.server.disconnect(true);
      })
      .finally(() => {
        this.#askedAt = performance.now();
        this.#inquiry = undefined;
      });
    return this.#inquiry;
  }

  /** Callers share a turn, but never one that began before they came. */
  #joinNextTurn(mark: Mark): Promise<number> {
    this.#nextTurn ??= this.#turn.then(() => {
      this.#nextTurn = undefined;
      const turn = this.#takeTurn(mark);
      this.#turn = turn.catch(ignore);
      return turn;
    });
    return this.#nextTurn;
  }

  /** Gives the master's offset at its start. */
  async #takeTurn(mark: Mark): Promise<number> {
    const { replicas, server } = this;
    const [marked] = await Promise.all([mark(), server.wait(replicas.following, TURN_MS), this.#look()]);
    if (marked.history !== this.#history) throw new Error("the data has moved to another server");
    replicas.demand(marked.offset);
    if (replicas.isInDoubt) await this.inquire();
    if (replicas.isInDoubt) await sleep(TURN_MS);
    return marked.offset;
  }

  async #look(): Promise<Report> {
    const report = reportOf(parseInfo(await this.server.info("replication")));
    this.isOver ||= !report.isMaster || report.history !== this.#history;
    if (this.isOver) throw new Error("the master has changed");
    this.replicas.observe(report);
    return report;
  }
}
