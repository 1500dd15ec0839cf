import { compareKeys, EngineError, type InboxStats, inboxKey, type JsonObject, z } from "@iii-ts/core";
import { type Engine, noFields, requirePart } from "@iii-ts/core/worker";
import { unfinishedIn } from "../bindings/asides.ts";
import { type AttemptTotals, type InboxKind, jobsOf, kindOf, type Located } from "../directory.ts";
import { bindingIdOf, functionIdOf, isAside, isEphemeral, nameOf, originOf } from "../subscription-names.ts";
import { registerOperation } from "./operation.ts";

/** One named queue, or one binding of a topic, state or cron trigger. A count that the backend cannot give is absent. */
export interface InboxOverview extends Partial<Pick<InboxStats, "waiting" | "delayed" | "running" | "dead">> {
  /** What the other queue functions take as `queue`. The bindings of one topic share it. */
  name: string;
  kind: InboxKind;
  adapter: string;
  binding_id?: string;
  /** For an aside: the binding id of the trigger that its jobs wait for. */
  aside_of?: string;
  function_id?: string;
  /** What a state or cron binding listens for. */
  filter?: JsonObject;
  /** Whether a binding gets new events. */
  collecting: boolean;
  paused: boolean;
  /** When the oldest waiting job was enqueued. */
  oldest_at?: number;
  /** Whether a worker is there to run its jobs. Absent where that cannot be told, as for an empty queue. */
  served?: boolean;
  /** A function that its jobs need and that no worker of this engine has. */
  missing_function?: string;
  /** Whether a worker is known to be missing, for some of its jobs or all. */
  lacks_worker: boolean;
  /** Whether its oldest job has waited long, though it is not paused and no worker is known to be missing. */
  behind: boolean;
  /** How long a binding has had no worker. */
  idle_ms?: number;
  /** Since this engine started, on this engine. */
  attempts: AttemptTotals;
}

const BEHIND_MS = 5 * 60_000;

type Service = Pick<InboxOverview, "served" | "missing_function">;

async function serviceOf(engine: Engine, { source, inbox }: Located, stats: InboxStats | undefined): Promise<Service> {
  const isRunning = (stats?.running ?? 0) > 0;
  if ("topic" in inbox) {
    const binding = source.bindings.find(inbox);
    if (!binding?.isHeld) return { served: (stats?.consumers ?? 0) > 0 };
    const missing_function = binding.functionIds.find((id) => !engine.functions.available.has(id));
    return { served: isRunning || !missing_function, missing_function };
  }
  const page = stats?.waiting
    ? await source.backend.adapter.control?.list(inbox, "waiting", { limit: 1, maxBytes: 1 })
    : undefined;
  const next = page?.items[0]?.functionId;
  if (next === undefined) return { served: isRunning || undefined };
  return engine.functions.available.has(next) ? { served: true } : { served: isRunning, missing_function: next };
}

async function overviewOf(engine: Engine, located: Located): Promise<InboxOverview> {
  const { source, inbox } = located;
  const stats = await source.backend.adapter.inspect?.stats(inbox);
  const { waiting, delayed, running, dead, collecting = true, paused = false, oldestAt, idleMs } = stats ?? {};
  const binding = "topic" in inbox && {
    binding_id: bindingIdOf(inbox),
    function_id: functionIdOf(inbox),
    aside_of: isAside(inbox) ? bindingIdOf(originOf(inbox)) : undefined,
    filter: await source.filterOf?.(originOf(inbox)),
    idle_ms: idleMs,
  };
  const service = await serviceOf(engine, located, stats);
  const lacks_worker = service.served === false || service.missing_function !== undefined;
  const isOld = oldestAt !== undefined && engine.clock.now() - oldestAt > BEHIND_MS;
  return {
    name: nameOf(inbox),
    kind: kindOf(located),
    adapter: source.backend.name,
    ...binding,
    ...{ waiting, delayed, running, dead, collecting, paused, oldest_at: oldestAt },
    ...service,
    lacks_worker,
    behind: isOld && !paused && !lacks_worker,
    attempts: { ...jobsOf(engine).knownTotalsOf(inbox) },
  };
}

/** Everything that holds jobs, but the broadcasts, which end with their connections, and the asides that are idle. */
export async function overview(engine: Engine): Promise<InboxOverview[]> {
  const lasting = (await jobsOf(engine).all()).filter(({ inbox }) => "queue" in inbox || !isEphemeral(inbox));
  lasting.sort((a, b) => compareKeys(inboxKey(a.inbox), inboxKey(b.inbox)));
  const rows = await Promise.all(lasting.map((located) => overviewOf(engine, located)));
  return rows.filter((row) => !(row.aside_of && row.served && !row.paused && !row.dead && unfinishedIn(row) === 0));
}

const bindingRequest = z.object({ binding_id: z.string().min(1) });

async function removeBinding(engine: Engine, binding_id: string): Promise<{ removed: boolean }> {
  let removed = false;
  for (const { source, inbox } of await jobsOf(engine).all()) {
    if (!("topic" in inbox) || bindingIdOf(inbox) !== binding_id) continue;
    const inspect = requirePart(source.backend, "inspect");
    await source.bindings.stopCollecting(inbox);
    if ((await inspect.stats(inbox))?.collecting || source.bindings.find(inbox)?.isHeld) {
      throw new EngineError(
        "BINDING_HELD",
        "A connected worker holds this binding. Stop the worker, or remove the trigger from its code, first.",
      );
    }
    await inspect.remove(inbox);
    // A record that was kept for the backlog's sake can go now.
    await source.bindings.stopCollecting(inbox);
    removed = true;
  }
  return { removed };
}

export function registerOverview(engine: Engine): void {
  registerOperation(engine, {
    id: "engine::queue::overview",
    request: noFields,
    description: "Describes every queue and trigger binding: counts, oldest job, and whether a worker serves it",
    kind: "queue-read",
    run: async () => ({ inboxes: await overview(engine) }),
  });

  registerOperation(engine, {
    id: "iii::queue::remove_binding",
    request: bindingRequest,
    description: "Removes a binding that no worker holds, with its backlog and dead letters",
    kind: "queue-command",
    run: ({ binding_id }) => removeBinding(engine, binding_id),
  });
}
