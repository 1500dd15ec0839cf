import { randomUUID } from "node:crypto";
import {
  type Clock,
  type Guarantees,
  JobPump,
  type Logger,
  notApplied,
  type Transactional,
  type TransactionalBackend,
} from "@iii-ts/core";
import { deriveJobStore, type Eventually, KeyedTurns, Outstanding } from "@iii-ts/core/adapter";
import { ignore } from "@iii-ts/core/protocol";
import { Attempt, type Transaction } from "./attempt.ts";
import { type KeyStore, OUTBOX_SCOPE } from "./keys.ts";
import { joinPeers } from "./peers.ts";

/** How long a transaction may wait for others before it gives up. */
const PATIENCE_MS = 10_000;

export interface BackendWithoutOutbox extends Omit<TransactionalBackend, "transactional"> {
  guarantees: Guarantees;
  /** Its commits never have `jobs`. They may have several thousand writes, and values as large as a job's body. */
  transactional: KeyStore;
  /** How long the jobs that were running on an engine that died wait to run again. Default: 15 s. */
  leaseMs?: number;
}

/** Gives a store an outbox that is kept in its own keys, under a hidden scope. Pass the result to `deriveStateAdapter`. */
export async function withOutbox(
  host: { clock: Clock; log: Logger },
  backend: BackendWithoutOutbox,
): Promise<TransactionalBackend> {
  const { transactional: store, guarantees, leaseMs = 15_000 } = backend;
  const pump = new JobPump(host);
  const unfinished = new Outstanding();
  const engine = { store, locks: new KeyedTurns(), engineId: randomUUID() };

  async function runToCommit<T>(work: (attempt: Attempt) => Eventually<T>): Promise<T> {
    const deadline = performance.now() + PATIENCE_MS;
    const checkDeadline = (): void => {
      if (performance.now() > deadline) throw notApplied("The state store is too busy or too slow. Try again.");
    };
    const transaction: Transaction = { ...engine, turns: new Set(), checkDeadline };
    for (let tries = 1; ; tries++) {
      const attempt = new Attempt(transaction);
      try {
        const done = await (async () => ({ result: await work(attempt) }))().catch(async (error) => {
          checkDeadline();
          if (await attempt.isCurrent()) throw error;
        });
        if (done && (await attempt.commit())) {
          for (const { signal } of attempt.tables.values()) if (signal) pump.signals[signal.kind](signal.address);
          return done.result;
        }
        // The work has not been applied, whatever becomes of this request.
        if (tries > 1) await attempt.askForTurn().catch(ignore);
      } finally {
        attempt.end();
      }
      checkDeadline();
    }
  }

  function transact<T>(work: (attempt: Attempt) => Eventually<T>): Promise<T> {
    const result = runToCommit(work);
    unfinished.add(result);
    return result;
  }

  const peers = await joinPeers(store, pump.signals, leaseMs).catch(async (error) => {
    await backend.destroy();
    throw error;
  });
  const jobs = deriveJobStore({
    guarantees,
    // Even a store that is not shared gets leases, since nothing here can stop a second process from opening it.
    leaseMs,
    transact: (_access, work) => transact(work),
    transfer: peers,
    async destroy() {
      await Promise.all([unfinished.settled(), peers.leave()]);
      await backend.destroy();
    },
  });

  const transactional: Transactional = {
    outbox: pump.adapt(jobs),
    read: (keys, maxBytes) => store.read(keys, maxBytes),
    scan: (scope, request) => store.scan(scope, request),
    expiring: (limit) => store.expiring(limit),
    commit(batch) {
      if (batch.every((commit) => commit.jobs.length === 0)) return store.commit(batch);
      return transact(async (attempt) => {
        const held = await attempt.include(batch);
        await jobs.add(
          attempt,
          batch.flatMap((commit, index) => (held[index] ? commit.jobs : [])),
        );
        return held;
      });
    },
  };
  return {
    guarantees,
    transactional,
    messages: backend.messages,
    snapshot: backend.snapshot?.bind(backend),
    listGroups: async () => (await backend.listGroups()).filter((scope) => scope !== OUTBOX_SCOPE),
    destroy: () => transactional.outbox.destroy(),
  };
}
