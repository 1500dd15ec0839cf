import { setTimeout as sleep } from "node:timers/promises";
import { compareKeys, type Engine, EngineError, type InboxStats, inboxKey, type JsonObject, z } from "@iii-ts/core";
import { messageOf } from "@iii-ts/core/protocol";
import { honours, noFields, requirePart } from "@iii-ts/core/worker";
import { deploymentOf } from "@iii-ts/deployment";
import { unfinishedIn } from "../bindings/asides.ts";
import { type JobSource, jobsOf, kindOf, type Located } from "../directory.ts";
import { Crew } from "../health/crew.ts";
import { discoverSources } from "../health/discovery.ts";
import { type Health, healthOf, UNKNOWN_HEALTH } from "../health/health.ts";
import { haveSameWorkers, type JobReports, jobReportsOf, labelOf } from "../health/job-report.ts";
import { isLasting, readEach, survey } from "../health/survey.ts";
import {
  type BlindSpot,
  blindSpotsAmong,
  noCounts,
  uncountedDelays,
  unlistedEngine,
  unreachable,
  type Verdict,
  verdictOn,
} from "../health/verdict.ts";
import type { AttemptTotals, InboxKind } from "../running/tallies.ts";
import { bindingIdOf, functionIdOf, isAside, nameOf, originOf } from "../subscription-names.ts";
import { registerOperation } from "./operation.ts";

const REPORT_LAG_MS = 300;
const MOST_LOOKS = 3;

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
  /** Its delayed jobs are a worker's own timers, which totals leave out. */
  has_timers?: true;
  /** Whether a subscription gets new events. */
  collecting: boolean;
  paused: boolean;
  /** When the oldest waiting job was enqueued. */
  oldest_at?: number;
  /** How long a subscription has had no worker. */
  idle_ms?: number;
  /** Whether `iii::queue::remove_binding` would take it: a subscription that no worker of any engine holds. */
  removable: boolean;
  /** Of the engines that are running, each since it started. */
  attempts: AttemptTotals;
  attempts_by_engine: Record<string, AttemptTotals>;
}

export interface Overview {
  verdict: Verdict;
  inboxes: InboxOverview[];
}

/** What one source adds to the overview. */
interface Part {
  rows: { key: string; row: InboxOverview }[];
  blindSpots: BlindSpot[];
}

function rowOf(
  located: Located,
  crew: Crew,
  stats: Partial<InboxStats>,
  health: Health,
  filter?: JsonObject,
): Part["rows"][number] {
  const { source, inbox } = located;
  const { waiting, delayed, running, dead, consumers, collecting = true, paused = false, oldestAt, idleMs } = stats;
  const subscription = "topic" in inbox && {
    binding_id: bindingIdOf(inbox),
    function_id: functionIdOf(inbox),
    aside_of: isAside(inbox) ? bindingIdOf(originOf(inbox)) : undefined,
    filter,
    idle_ms: idleMs,
    has_timers: source.whyKept?.(inbox) ? (true as const) : undefined,
  };
  const attempts_by_engine = crew.attemptsAt(inbox);
  const total = (outcome: keyof AttemptTotals): number =>
    Object.values(attempts_by_engine).reduce((sum, totals) => sum + totals[outcome], 0);
  const row = {
    name: nameOf(inbox),
    kind: kindOf(located),
    adapter: source.backend.name,
    ...subscription,
    ...{ waiting, delayed, running, dead, collecting, paused, oldest_at: oldestAt },
    ...health,
    removable: !crew.isRunByAll(inbox) && consumers === 0,
    attempts: { done: total("done"), retry: total("retry"), dead: total("dead"), release: total("release") },
    attempts_by_engine,
  };
  return { key: inboxKey(inbox), row };
}

/** For a backend whose counts leave delayed jobs out. One that cannot say whether it has any may have some. */
async function mayHoldDelayed({ backend }: JobSource): Promise<boolean> {
  const canDelay = honours(backend, "runAt") || honours(backend, "retry") || honours(backend, "snooze");
  return canDelay && ((await backend.adapter.transfer?.holdsUncounted?.()) ?? true);
}

async function judge(engine: Engine, source: JobSource, crew: Crew): Promise<Part> {
  const inboxes = await survey(source);
  const rows = await readEach(inboxes, async (counted) => {
    const { inbox, stats } = counted;
    const filter = "topic" in inbox ? await source.filterOf?.(originOf(inbox)) : undefined;
    return rowOf(counted, crew, stats, await healthOf({ ...counted, crew }, engine.clock.now()), filter);
  });
  const blindSpots: BlindSpot[] = [];
  if (!source.backend.adapter.inspect) blindSpots.push(noCounts(labelOf(source)));
  const lacksDelayed = inboxes.some(({ stats }) => stats.waiting !== undefined && stats.delayed === undefined);
  if (lacksDelayed && (await mayHoldDelayed(source))) blindSpots.push(uncountedDelays(labelOf(source)));
  if (inboxes.some(({ inbox, stats }) => crew.hasUnlisted(inbox, stats.consumers))) {
    blindSpots.push(unlistedEngine(labelOf(source)));
  }
  return { rows, blindSpots };
}

/** The inboxes that this engine knows of by itself, with no counts. */
function unjudged(source: JobSource, crew: Crew, error: unknown): Part {
  const known = [...(source.queues?.inUse() ?? []), ...source.bindings.inboxes()];
  const unique = new Map(known.map((inbox) => [inboxKey(inbox), { source, inbox }]));
  const rows = [...unique.values()].filter(isLasting).map((located) => rowOf(located, crew, {}, UNKNOWN_HEALTH));
  return { rows, blindSpots: [unreachable(labelOf(source), messageOf(error))] };
}

function isIdleAside(row: InboxOverview): boolean {
  return Boolean(row.aside_of && row.served && !row.paused && !row.dead && unfinishedIn(row) === 0);
}

/** Everything that holds jobs in the deployment, but the broadcasts and the asides that are idle. */
async function overviewBy(engine: Engine, { own, others }: JobReports): Promise<Overview> {
  const parts = await Promise.all(
    jobsOf(engine).sources.map((source) => {
      const crew = new Crew(engine, source, own, others);
      return judge(engine, source, crew).catch((error: unknown) => unjudged(source, crew, error));
    }),
  );
  const sorted = parts.flatMap(({ rows }) => rows).sort((a, b) => compareKeys(a.key, b.key));
  const inboxes = sorted.map(({ row }) => row).filter((row) => !isIdleAside(row));
  const blindSpots = [...parts.flatMap((part) => part.blindSpots), ...blindSpotsAmong(others, own)];
  const problems = [deploymentOf(engine).problem(), ...others.map((other) => other.engine.problem)];
  return { verdict: verdictOn(inboxes, blindSpots, problems.some(Boolean)), inboxes };
}

/**
 * A report trails its engine by a moment, so a worker that has just moved may seem absent, and an engine unlisted or silent.
 * Such a finding stands only if the engines still report the same workers once that moment has passed.
 */
async function overview(engine: Engine): Promise<Overview> {
  await discoverSources(engine);
  const gather = jobReportsOf(engine);
  let reports = await gather();
  for (let look = 1; ; look++) {
    const found = await overviewBy(engine, reports);
    const needsProof =
      found.inboxes.some(({ lacks_worker }) => lacks_worker) ||
      found.verdict.blind_spots.some(({ code }) => code === "unlisted_engine" || code === "silent_engine");
    if (!needsProof || reports.others.length === 0 || look === MOST_LOOKS) return found;
    await sleep(REPORT_LAG_MS);
    const earlier = reports;
    reports = await gather();
    if (haveSameWorkers(earlier, reports)) return found;
  }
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
  // The other engines need this one's report, whether or not anybody asks here.
  jobReportsOf(engine);
  registerOperation(engine, {
    id: "engine::queue::overview",
    request: noFields,
    description: "Describes every queue and trigger binding, and tells whether anything is stuck",
    kind: "queue-read",
    run: () => overview(engine),
  });

  registerOperation(engine, {
    id: "iii::queue::remove_binding",
    request: bindingRequest,
    description: "Removes a binding that no worker holds, with its backlog and dead letters",
    kind: "queue-command",
    run: ({ binding_id }) => removeBinding(engine, binding_id),
  });
}
