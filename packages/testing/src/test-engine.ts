import "@iii-ts/adapter-memory";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { duration, type Engine, EngineBuilder, type Logger, silentLogger, z } from "@iii-ts/core";
import { optionsCheck } from "@iii-ts/core/protocol";
import { parseConfig } from "@iii-ts/core/worker";
import { cronWorker } from "@iii-ts/cron-worker";
import { queueWorker } from "@iii-ts/queue-worker";
import { type Client, type InitOptions, registerWorker } from "@iii-ts/sdk";
import { stateWorker } from "@iii-ts/state-worker";
import { workflowWorker } from "@iii-ts/workflow-worker";
import { InProcessLine } from "./in-process-link.ts";
import { ManualClock } from "./manual-clock.ts";

export interface TestEngineOptions {
  /** The `config` of `iii-state`. */
  state?: Record<string, unknown>;
  /** The `config` of `iii-queue`, such as `{ queue_configs }`. */
  queue?: Record<string, unknown>;
  /** The `config` of `iii-workflow`, such as `{ retention }`. */
  workflow?: Record<string, unknown>;
  /** Replays each workflow from its start before every step, which shows code that would not survive a crash. */
  replayEveryStep?: boolean;
  /** Where the clock starts. Default: the real time. */
  now?: number | string | Date;
  /** How long, in real time, `settle` waits for handlers before it takes them to be hanging. Default: 1000. */
  patienceMs?: number;
  /** Default: silent. */
  log?: Logger;
}

export interface TestEngine {
  /** A connected client. */
  iii: Client;
  engine: Engine;
  clock: {
    now(): number;
    /** Moves time by milliseconds, or by a text such as `1h`. Whatever falls due runs, in order, at its own time. */
    advance(by: number | string): Promise<void>;
  };
  /** Resolves once every call, job and event that can run without time passing has run. */
  settle(): Promise<void>;
  /** Connects another worker. */
  connect(options?: InitOptions): Client;
  /** Drops a worker's connection for good, as if its process had died. */
  crash(client: Client): void;
  /** Does not wait for handlers. */
  stop(): Promise<void>;
}

/** More than the longest chain of turns that the engine takes without touching the clock or a connection. */
const QUIET_TURNS = 6;

const checkOptions = optionsCheck<TestEngineOptions>("startTestEngine", {
  state: true,
  queue: true,
  workflow: true,
  replayEveryStep: true,
  now: true,
  patienceMs: true,
  log: true,
});

/** `Date` alone would guess at 01/02/2031, and take 30 February for a day in March. */
const isoTime = z.union([z.iso.date(), z.iso.datetime({ offset: true, local: true })]);

function startOf(now: number | string | Date): number {
  const start = typeof now === "string" && !isoTime.safeParse(now).success ? Number.NaN : new Date(now).getTime();
  const isInSeconds = typeof now === "number" && now > 10 ** 9 && now < 10 ** 10;
  if (!Number.isNaN(start) && !isInSeconds) return start;
  throw new RangeError(
    "now must be a valid Date, milliseconds (not seconds) since the Unix epoch, or an ISO 8601 time that exists.",
  );
}

/** Starts state, queues, cron and workflows on the memory adapter, with no port and a clock that stands still. */
export async function startTestEngine(options: TestEngineOptions = {}): Promise<TestEngine> {
  checkOptions(options);
  const { patienceMs = 1000, log = silentLogger } = options;
  const clock = new ManualClock(startOf(options.now ?? Date.now()), patienceMs);
  const engine = await new EngineBuilder({ clock, log, shutdownTimeoutMs: 0 })
    .addWorker(stateWorker.name, { adapter: "memory", ...options.state })
    .addWorker(queueWorker.name, { adapter: "memory", ...options.queue })
    .addWorker(cronWorker.name)
    .addWorker(workflowWorker.name, options.workflow)
    .build();
  const lines = new Map<Client, InProcessLine>();
  let frames = 0;
  /** Handlers that have already outlasted the patience, and are not waited for again. */
  let hanging = new Set<string>();

  const runningHandlers = (): string[] => [...engine.sessions.values()].flatMap(({ peer }) => peer.invocationIds());

  const untilQuiet = async (): Promise<void> => {
    for (let quietTurns = 0; quietTurns < QUIET_TURNS; ) {
      const before = frames + clock.uses;
      await nextTurn();
      quietTurns = frames + clock.uses === before ? quietTurns + 1 : 0;
    }
  };

  const settle = async (): Promise<void> => {
    await untilQuiet();
    for (
      let lastFrameAt = performance.now();
      runningHandlers().some((id) => !hanging.has(id)) && performance.now() - lastFrameAt < patienceMs;
    ) {
      const before = frames;
      await sleep(1);
      await untilQuiet();
      if (frames !== before) lastFrameAt = performance.now();
    }
    hanging = new Set(runningHandlers());
  };

  const connect = (clientOptions?: InitOptions): Client => {
    const line = new InProcessLine(engine, () => frames++);
    const workflows = { clock, replayEveryStep: options.replayEveryStep };
    const client = registerWorker(undefined, {
      shutdownTimeoutMs: patienceMs,
      workflows,
      ...clientOptions,
      dial: line.dial,
    });
    lines.set(client, line);
    return client;
  };

  const advance = async (by: number | string): Promise<void> => {
    const target = clock.now() + (by === 0 ? 0 : parseConfig(duration(), by));
    do await settle();
    while (clock.step(target));
  };

  const stop = async (): Promise<void> => {
    const stopped = [...lines.keys()].map((client) => client.shutdown());
    await untilQuiet();
    for (const line of lines.values()) line.cutForGood();
    await Promise.all([...stopped, engine.shutdown()]);
  };

  const iii = connect();
  await settle();
  return {
    iii,
    engine,
    clock: { now: () => clock.now(), advance },
    settle,
    connect,
    crash: (client) => lines.get(client)?.cutForGood(),
    stop,
  };
}
