import { randomUUID } from "node:crypto";
import {
  type CallAction,
  type Clock,
  checkValue,
  ENVELOPE_NESTING,
  type FunctionDetails,
  optionsCheck,
  type TraceContext,
  toValue,
} from "@iii-ts/protocol";
import type { AdapterHost } from "../adapters/host.ts";
import type { AdapterKind, AdapterSelection, Adapters, Backend, PlannedBackend } from "../adapters/kinds.ts";
import { refuseHalfMigrated } from "../adapters/migration-mark.ts";
import type { Connection } from "../calls/connection.ts";
import { ExpectedWorkers } from "../calls/expected-workers.ts";
import { FunctionTable } from "../calls/function-table.ts";
import { type FunctionHandler, LocalPeer } from "../calls/local-peer.ts";
import { NO_TRACE } from "../calls/peer.ts";
import { TriggerTable, type TriggerType } from "../calls/trigger-table.ts";
import { Listeners } from "../flow/listeners.ts";
import type { Logger } from "../observe/logger.ts";
import { Meters } from "../observe/meters.ts";
import type { Tracer } from "../observe/tracer.ts";
import type { QueueTransport } from "../queue/transport/transport.ts";
import { type AdapterResolver, openInner, planBackend } from "./backends.ts";
import { CALL_ROUTER } from "./call-router.ts";
import { dispatch } from "./dispatch.ts";
import { Lifecycle } from "./lifecycle.ts";
import { watchForProvider } from "./missing.ts";
import { Services } from "./services.ts";

export interface EngineOptions {
  log: Logger;
  clock: Clock;
  /** The folder that relative paths in the config start from. */
  baseDir: string;
  /** How long running handlers get to finish at shutdown. */
  shutdownTimeoutMs: number;
  resolveAdapter?: AdapterResolver;
  tracer?: Tracer;
}

export interface CallOptions {
  action?: CallAction;
  metadata?: unknown;
  trace?: TraceContext;
}

export interface TriggerRequest {
  type: string;
  function_id: string;
  config?: unknown;
  metadata?: unknown;
}

export type WorkerEvent = "worker_connected" | "worker_metadata_updated" | "worker_disconnected";

const checkCallOptions = optionsCheck<CallOptions>("call", { action: true, metadata: true, trace: true });
const checkTriggerRequest = optionsCheck<TriggerRequest>("registerTrigger", {
  type: true,
  function_id: true,
  config: true,
  metadata: true,
});

const DEFAULT_ADAPTER: AdapterSelection = { name: "file" };
const OWN_WORKER_NAME = "iii-engine-functions";

/** Routes calls and triggers between workers, in this process or connected to it. `EngineBuilder` makes one. */
export class Engine implements AdapterHost {
  readonly log: Logger;
  readonly clock: Clock;
  readonly baseDir: string;
  readonly tracer: Tracer | undefined;
  readonly services = new Services();
  readonly meters = new Meters();
  readonly startedAt: number = Date.now();
  readonly functions = new FunctionTable();
  readonly expectedWorkers = new ExpectedWorkers();
  readonly triggers: TriggerTable;
  readonly local = new LocalPeer();
  /** Connected workers, by id. */
  readonly sessions = new Map<string, Connection>();
  readonly workerEvents = new Listeners<[event: WorkerEvent, workerId: string]>();
  readonly lifecycle: Lifecycle;
  /** The URLs that workers serve. Each adds its own. */
  readonly addresses: string[] = [];
  readonly #planned: PlannedBackend[] = [];
  readonly #opened: Backend[] = [];
  readonly #resolveAdapter: AdapterResolver | undefined;
  readonly #privateFunctions = new Map<string, (payload: unknown) => Promise<unknown>>();

  constructor({ log, clock, baseDir, shutdownTimeoutMs, resolveAdapter, tracer }: EngineOptions) {
    this.log = log;
    this.clock = clock;
    this.baseDir = baseDir;
    this.tracer = tracer;
    this.triggers = new TriggerTable(log);
    this.lifecycle = new Lifecycle(log, clock, shutdownTimeoutMs, () => this.#isBusy());
    this.#resolveAdapter = resolveAdapter;
    this.functions.changes.add(() => this.expectedWorkers.review());
  }

  get plannedBackends(): readonly PlannedBackend[] {
    return this.#planned;
  }

  /** Those that workers have opened. */
  get backends(): readonly Backend[] {
    return this.#opened;
  }

  /** Calls any function, built in or on a connected worker. It has no timeout. */
  // biome-ignore lint/suspicious/noExplicitAny: as in the SDK, a result is usable without a type argument.
  async call<Result = any>(functionId: string, payload?: unknown, options: CallOptions = {}): Promise<Result> {
    checkCallOptions(options);
    // Not with an action, which is how triggers call the ids that workers name.
    const privateFunction = options.action ? undefined : this.#privateFunctions.get(functionId);
    if (privateFunction) return privateFunction(payload) as Promise<Result>;
    // Within this process nothing passes through JSON, and built-in functions check what they store.
    if (!this.local.handlers.has(functionId)) checkValue({ payload, metadata: options.metadata }, ENVELOPE_NESTING);
    const context = this.local.context(options.trace ?? NO_TRACE, options.metadata);
    const { result } = dispatch(this, { functionId, payload, context }, options.action);
    return toValue(await result) as Result;
  }

  /**
   * Runs a function in this process. No connected worker can take its id. Returns the function that removes it.
   * The request's `rawField` may come as `RawJson`, which `encodeValue` takes, so that it need not be parsed.
   */
  registerFunction(
    id: string,
    handler: FunctionHandler,
    options: FunctionDetails & { worker?: string; rawField?: string } = {},
  ): () => void {
    const { worker = OWN_WORKER_NAME, rawField, ...details } = options;
    this.functions.add(id, this.local, details, worker);
    this.local.handlers.set(id, handler);
    this.local.rawFields.set(id, rawField);
    return () => {
      this.functions.remove(id, this.local);
      this.local.handlers.delete(id);
      this.local.rawFields.delete(id);
    };
  }

  registerPrivateFunction(handler: (payload: unknown) => Promise<unknown>): string {
    const id = `engine::private::${randomUUID()}`;
    this.#privateFunctions.set(id, handler);
    return id;
  }

  registerTriggerType(type: TriggerType, worker: string = OWN_WORKER_NAME): void {
    this.triggers.provide({ type, peer: this.local, builtInWorker: worker });
  }

  /** Binds a trigger for as long as the engine runs. Rejects if its type refuses it. */
  async registerTrigger(request: TriggerRequest): Promise<{ id: string; unregister(): void }> {
    checkTriggerRequest(request);
    const { type, config = {}, ...rest } = request;
    const id = randomUUID();
    const unregister = (): void => void this.triggers.remove(id, this.local, "unregistered");
    return new Promise((resolve, reject) => {
      void this.triggers
        .add({ ...rest, id, trigger_type: type, config }, this.local, reject)
        .then(() => resolve({ id, unregister }));
      watchForProvider(this, { ...rest, id, trigger_type: type }, this.local);
    });
  }

  /** For a worker's `create`: checks its `adapter` setting now, and gives the function that opens it in `start`. */
  async prepareBackend<Kind extends AdapterKind>(
    kind: Kind,
    selection = DEFAULT_ADAPTER,
  ): Promise<() => Promise<Backend<Kind>>> {
    return (await this.prepareShards(kind, 1, selection))[0] as () => Promise<Backend<Kind>>;
  }

  /** As `prepareBackend`, for a store of `count` shards. Open them in their order, one at a time. */
  async prepareShards<Kind extends AdapterKind>(
    kind: Kind,
    count: number,
    selection = DEFAULT_ADAPTER,
  ): Promise<(() => Promise<Backend<Kind>>)[]> {
    const plan = await planBackend(this, this.#resolveAdapter, kind, selection, ["adapter"], count > 1);
    return Array.from({ length: count }, (_, index) => {
      const shard = count > 1 ? { index, count } : undefined;
      this.#planned.push({ ...plan, ...(shard && { shard }), open: () => plan.open(shard) });
      return async () => {
        const backend = await plan.open(shard);
        await refuseHalfMigrated(backend.adapter);
        this.#opened.push(backend);
        return backend;
      };
    });
  }

  openAdapter<Kind extends AdapterKind>(kind: Kind, selection: AdapterSelection | string): Promise<Adapters[Kind]> {
    return openInner(this, this.#resolveAdapter, kind, selection) as Promise<Adapters[Kind]>;
  }

  openTransport(selection: AdapterSelection | string): Promise<QueueTransport> {
    return openInner(this, this.#resolveAdapter, "transport", selection);
  }

  /** Takes no new work, lets running handlers finish within the timeout, releases the rest, and closes everything. */
  shutdown(): Promise<void> {
    return this.lifecycle.shutdown();
  }

  #isBusy(): boolean {
    const { local, expectedWorkers, services, sessions } = this;
    if (local.load > 0 || expectedWorkers.hasWaitingCalls || services.find(CALL_ROUTER)?.isBusy) return true;
    return [...sessions.values()].some((session) => session.isBusy);
  }
}
