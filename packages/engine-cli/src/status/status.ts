import type { EngineStatus } from "@iii-ts/core/worker";
import { codeOf } from "@iii-ts/protocol";
import type { EngineCommandOptions } from "../client/command-options.ts";
import type { ConnectionOptions } from "../client/connection-options.ts";
import { type Call, withEngine } from "../client/with-engine.ts";
import { Failure } from "../failure.ts";
import { describeBackendBriefly } from "../host/backend-name.ts";
import { type Diagnosed, describeProblems, diagnose } from "../queues/diagnosis.ts";
import { allInboxes, COUNTS, total } from "../queues/inboxes.ts";
import { report } from "../terminal/output.ts";
import { counted } from "../terminal/text.ts";
import { age } from "../terminal/time.ts";

/** An engine with neither state nor queues has no overview. */
async function inboxesOf(call: Call, options: ConnectionOptions): Promise<Diagnosed[]> {
  const inboxes = await allInboxes(call).catch((error) => {
    if (codeOf(error) !== "function_not_found") throw error;
    return [];
  });
  return diagnose(call, inboxes, options);
}

/** A server's notes can change while the engine runs, as when a replica goes missing. */
function describeStore(backend: EngineStatus["backends"][number]): string {
  const { reachable, error, summary, shared, notes = [] } = backend;
  const state = reachable ? summary[0] : `UNREACHABLE: ${error}`;
  return [describeBackendBriefly(backend), state, ...(shared ? notes : [])].join(" ");
}

function describeEngine({ ready, started_at, addresses, connected_workers, backends }: EngineStatus): string[] {
  const workers = counted(connected_workers, "worker");
  return [
    `${ready ? "Ready" : "Not ready"}. Up for ${age(started_at)}, with ${workers} connected.`,
    `Listening on ${addresses.join(", ")}`,
    ...backends.map(describeStore),
  ];
}

function describeJobs(inboxes: readonly Diagnosed[]): string[] {
  const known = COUNTS.filter((count) => inboxes.some((inbox) => inbox[count] !== undefined));
  const counts = known.map((count) => `${total(inboxes, count).toLocaleString("en-US")} ${count}`);
  const problems = describeProblems(inboxes);
  const isKnown = inboxes.every(({ state }) => state !== "unknown");
  const verdict = isKnown ? "Nothing is stuck." : "A backend cannot count its jobs, so some may be stuck.";
  return [`Jobs: ${counts.join(", ") || "none counted"}.`, ...(problems.length > 0 ? problems : ["", verdict])];
}

export function status(options: EngineCommandOptions): Promise<void> {
  return withEngine(options, async (call) => {
    const reply = await call<EngineStatus>("engine::status", {});
    // This command is one of them.
    const engine = { ...reply, connected_workers: reply.connected_workers - 1 };
    if (engine.ready && engine.backends.every(({ reachable }) => reachable)) {
      const inboxes = await inboxesOf(call, options);
      const stuck = inboxes.filter(({ problems }) => problems.length > 0);
      return report(options, { ...engine, stuck }, ...describeEngine(engine), ...describeJobs(inboxes));
    }
    await report(options, engine, ...describeEngine(engine));
    if (engine.ready) {
      throw new Failure(
        "Calls on the scopes of an unreachable shard fail until it is back. The others are served.",
        "notReady",
      );
    }
    throw new Failure(
      engine.phase === "serving"
        ? "The engine cannot reach a backend. Bring the backend back, and the engine resumes by itself."
        : `The engine is ${engine.phase}.`,
      "notReady",
    );
  });
}
