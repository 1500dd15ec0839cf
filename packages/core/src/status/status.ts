import { messageOf, settlesWithin } from "@iii-ts/protocol";
import type { Backend } from "../adapters/kinds.ts";
import type { Engine } from "../engine/engine.ts";
import type { QueueAdapter } from "../queue/adapter.ts";
import type { StateAdapter } from "../state/adapter.ts";
import { RESERVED_SCOPE_PREFIX } from "../state/records.ts";
import { type BackendReport, describeBackend } from "./backend-report.ts";

export interface EngineStatus {
  /** Serving, with every backend reachable. Of a sharded store, one shard is enough. */
  ready: boolean;
  phase: Engine["lifecycle"]["phase"];
  started_at: number;
  addresses: string[];
  connected_workers: number;
  backends: (BackendReport & { reachable: boolean; error?: string })[];
}

/** Under the second that orchestrators give a probe by default. */
const PROBE_MS = 900;

/** The latest probe of each backend, while it is unanswered, so that asking often never piles work on a slow one. */
const probes = new WeakMap<Backend, Promise<string | undefined>>();

/** A cheap read through the ordinary interface, so that every adapter can be probed. */
async function read({ kind, adapter }: Backend): Promise<unknown> {
  if (kind === "state") return (adapter as StateAdapter).get(`${RESERVED_SCOPE_PREFIX}probe`, "");
  return (adapter as QueueAdapter).inspect?.stats({ queue: "default" });
}

/** Why the backend cannot be reached, if it cannot. */
async function faultOf(backend: Backend): Promise<string | undefined> {
  const probe =
    probes.get(backend) ??
    read(backend)
      .then(() => undefined, messageOf)
      .finally(() => probes.delete(backend));
  probes.set(backend, probe);
  return (await settlesWithin(probe, PROBE_MS)) ? probe : `No answer within ${PROBE_MS} ms.`;
}

type Probed = EngineStatus["backends"][number];

/**
 * Engines that all turned their callers away for one lost shard would stop the scopes of the others too.
 * The same goes for queues on the shards' cluster, whose probe reaches only one of its masters.
 */
function isUsable(backend: Probed, all: readonly Probed[]): boolean {
  const { reachable, shard, location } = backend;
  if (reachable) return true;
  if (!shard)
    return location !== undefined && all.some((each) => each.shard && each.reachable && each.location === location);
  const first = all.indexOf(backend) - shard.index;
  return all.slice(first, first + shard.count).some((each) => each.reachable);
}

export async function statusOf(engine: Engine): Promise<EngineStatus> {
  const backends = await Promise.all(
    engine.backends.map(async (backend) => {
      const error = await faultOf(backend);
      return { ...describeBackend(backend), reachable: error === undefined, error };
    }),
  );
  const { phase } = engine.lifecycle;
  return {
    ready: phase === "serving" && backends.every((backend) => isUsable(backend, backends)),
    phase,
    started_at: engine.startedAt,
    addresses: engine.addresses,
    connected_workers: engine.sessions.size,
    backends,
  };
}
