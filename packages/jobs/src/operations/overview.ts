import { compareKeys, type Engine, EngineError, type InboxStats, inboxKey, type JsonObject, z } from "@iii-ts/core";
import { noFields, requirePart } from "@iii-ts/core/worker";
import { unfinishedIn } from "../bindings/asides.ts";
import { jobsOf, kindOf, type Located } from "../directory.ts";
import { type Health, healthOf } from "../health/health.ts";
import { type AttemptTotals, type InboxKind, talliesOf } from "../running/tallies.ts";
import { bindingIdOf, functionIdOf, isAside, isEphemeral, nameOf, originOf } from "../subscription-names.ts";
import { registerOperation } from "./operation.ts";

/** One named queue, or the subscription of one topic, state or cron trigger. A count that the backend cannot give is absent. */
export interface InboxOverview extends Health, Partial<Pick<InboxStats, "waiting" | "delayed" | "running" | "dead">> {
  /** What the other queue functions take as `queue`. The subscriptions of one topic share it. */
  name: string;
  kind: InboxKind;
  adapter: string;
  binding_id?: string;
  /** For an aside: the binding id of the trigger that its jobs wait for. */
  aside_of?: string;
  function_id?: string;
  /** What a state or cron trigger listens for. */
  filter?: JsonObject;
  /** Whether a subscription gets new events. */
  collecting: boolean;
  paused: boolean;
  /** When the oldest waiting job was enqueued. */
  oldest_at?: number;
  /** How long a subscription has had no worker. */
  idle_ms?: number;
  /** Since this engine started, on this engine. */
  attempts: AttemptTotals;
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
  return {
    name: nameOf(inbox),
    kind: kindOf(located),
    adapter: source.backend.name,
    ...binding,
    ...{ waiting, delayed, running, dead, collecting, paused, oldest_at: oldestAt },
    ...(await healthOf(engine, located, stats ?? {})),
    attempts: { ...talliesOf(engine).knownTotalsOf(inbox) },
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
