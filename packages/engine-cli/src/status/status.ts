import type { DeploymentStatus, EngineRow } from "@iii-ts/core/worker";
import type { InboxOverview, Overview, Verdict } from "@iii-ts/jobs";
import { codeOf } from "@iii-ts/protocol";
import type { EngineCommandOptions } from "../client/command-options.ts";
import { type Call, withEngine } from "../client/with-engine.ts";
import { Failure } from "../failure.ts";
import { describeBackendBriefly } from "../host/backend-name.ts";
import { describeProblems, diagnose } from "../queues/diagnosis.ts";
import { COUNTS, type Count, overviewOf, total } from "../queues/inboxes.ts";
import { report } from "../terminal/output.ts";
import { counted } from "../terminal/text.ts";
import { age } from "../terminal/time.ts";

/** That of an engine with neither state nor queues, which has no overview. */
const NO_JOBS: Overview = {
  verdict: { state: "healthy", summary: "This engine keeps no jobs.", blind_spots: [] },
  inboxes: [],
};

/** Leaves this command's own connection out of the counts. An older engine lists no engines. */
async function statusOf(call: Call): Promise<DeploymentStatus> {
  const { engines = [], ...status } = await call<DeploymentStatus>("engine::status", {});
  const withoutCommand = <Counts extends { connected_workers: number }>(counts: Counts): Counts => ({
    ...counts,
    connected_workers: counts.connected_workers - 1,
  });
  return {
    ...withoutCommand(status),
    engines: engines.map((row) => (row.id === status.engine_id ? withoutCommand(row) : row)),
  };
}

/** A server's notes can change while the engine runs, as when a replica goes missing. */
function describeStore(backend: DeploymentStatus["backends"][number]): string {
  const { reachable, error, summary, shared, notes = [] } = backend;
  const state = reachable ? summary[0] : `UNREACHABLE: ${error}`;
  return [describeBackendBriefly(backend), state, ...(shared ? notes : [])].join(" ");
}

function describeEngine(row: EngineRow, isAsked: boolean): string {
  const { host, pid, phase, started_at, connected_workers, unreachable, problem } = row;
  const sentences = [
    `${host}, pid ${pid}${isAsked ? " (this one)" : ""}: ${phase}, up for ${age(started_at)}, with ${counted(connected_workers, "worker")}.`,
    unreachable.length > 0 && `It cannot reach ${unreachable.join(" or ")}.`,
    problem,
  ];
  return `  ${sentences.filter(Boolean).join(" ")}`;
}

function describeStatus(status: DeploymentStatus): string[] {
  const { ready, started_at, addresses, backends, engines, engine_id } = status;
  const areSeveral = engines.length > 1;
  const workers = areSeveral ? engines.reduce((sum, row) => sum + row.connected_workers, 0) : status.connected_workers;
  const where = areSeveral ? ` to ${engines.length} engines:` : ".";
  return [
    `${ready ? "Ready" : "Not ready"}. Up for ${age(started_at)}, with ${counted(workers, "worker")} connected${where}`,
    ...engines.filter(({ problem }) => areSeveral || problem).map((row) => describeEngine(row, row.id === engine_id)),
    `Listening on ${addresses.join(", ")}`,
    ...backends.map(describeStore),
  ];
}

/** A sum that lacks some backend's share is only a lower bound, and one of zero says nothing. */
function describeCount(inboxes: readonly InboxOverview[], count: Count, { blind_spots }: Verdict): string {
  const lacksInboxes = blind_spots.some(({ code }) => ["unreachable", "no_counts", "separate_backend"].includes(code));
  const sum = total(
    inboxes.filter(({ has_timers }) => !has_timers || count !== "delayed"),
    count,
  );
  const known = `${sum.toLocaleString("en-US")} ${count}`;
  if (!lacksInboxes && inboxes.every((inbox) => inbox[count] !== undefined)) return known;
  return sum > 0 ? `at least ${known}` : `${count} unknown`;
}

function whyNotReady({ ready, phase }: DeploymentStatus): string {
  if (ready) return "Calls on the scopes of an unreachable shard fail until it is back. The others are served.";
  if (phase !== "serving") return `The engine is ${phase}.`;
  return "The engine cannot reach a backend. Bring the backend back, and the engine resumes by itself.";
}

export function status(options: EngineCommandOptions & { check?: boolean }): Promise<void> {
  return withEngine(options, async (call) => {
    const engine = await statusOf(call);
    if (!engine.ready || engine.backends.some(({ reachable }) => !reachable)) {
      await report(options, engine, ...describeStatus(engine));
      throw new Failure(whyNotReady(engine), "notReady");
    }
    const { verdict, inboxes } = await overviewOf(call).catch((error) => {
      if (codeOf(error) !== "function_not_found") throw error;
      return NO_JOBS;
    });
    const diagnosed = await diagnose(call, inboxes, options);
    await report(
      options,
      { ...engine, verdict, stuck: diagnosed.filter(({ problems }) => problems.length > 0) },
      ...describeStatus(engine),
      `Jobs: ${COUNTS.map((count) => describeCount(inboxes, count, verdict)).join(", ")}.`,
      ...describeProblems(diagnosed, verdict),
      "",
      verdict.summary,
    );
    if (options.check && verdict.state === "stuck") throw new Failure("The check failed: jobs are stuck.", "stuck");
    if (options.check && verdict.state === "unknown") {
      throw new Failure("The check failed: it is not known whether jobs are stuck.", "healthUnknown");
    }
  });
}
