import { type Engine, EngineError, integer, type Trigger, type TriggerEnd, z } from "@iii-ts/core";
import { activationIdOf, isRefusal, keepTrying } from "@iii-ts/core/protocol";
import { logFailure, optional, parseRequest } from "@iii-ts/core/worker";
import { DEFAULT_POLICY } from "@iii-ts/jobs";
import type { Home } from "../records/home.ts";
import { type Homes, TIRELESS } from "../records/homes.ts";
import { keys } from "../records/keys.ts";
import { tagName, workflowId } from "../requests.ts";
import { resumeRun } from "../runs/control.ts";

const triggerConfig = z.object({
  workflow: workflowId,
  tag: optional(tagName),
  concurrency: optional(integer(1, 100_000)),
  code: optional(z.string()),
});

interface Holder extends z.output<typeof triggerConfig> {
  home?: Home;
}

/** The trigger type `workflow`, by which a worker says that it runs a workflow. */
export class WorkflowTriggers {
  readonly #engine: Engine;
  readonly #homes: Homes;
  readonly #holders = new Map<Trigger, Holder>();

  constructor(engine: Engine, homes: Homes) {
    this.#engine = engine;
    this.#homes = homes;
  }

  async register(trigger: Trigger): Promise<void> {
    const holder: Holder = parseRequest(triggerConfig, trigger.config);
    const { workflow, tag, concurrency = TIRELESS.concurrency as number } = holder;
    const functionId = activationIdOf(workflow);
    if (trigger.function_id !== functionId)
      throw new EngineError("deserialization_error", "Only iii.handle registers a trigger of this type.");
    this.#holders.set(trigger, holder);
    const home = await this.#settle(trigger, holder);
    if (!home || !this.#holders.has(trigger)) return;
    if (home.tag !== tag) {
      const fields = { workflow, tag, stored_tag: home.tag };
      this.#engine.log.warn(fields, "A workflow keeps the tag of its first use. To change it, give it a new id");
    }
    holder.home = home;
    const policy = { ...DEFAULT_POLICY, ...TIRELESS, concurrency };
    const target = { functionId, isTimedByWorker: true };
    await home.store.bindings.hold(trigger, { inbox: home.inboxOf(workflow), policy, target });
    this.#resumeFixed(holder);
  }

  unregister(trigger: Trigger, end: TriggerEnd): void {
    const holder = this.#holders.get(trigger);
    this.#holders.delete(trigger);
    holder?.home?.store.bindings.release(trigger, end);
    if (holder && !this.#codesOf(holder.workflow).has(holder.code)) this.#resumeFixed(holder);
  }

  /** Outlasts a backend that is down. */
  async #settle(trigger: Trigger, { workflow, tag }: Holder): Promise<Home | undefined> {
    const { log, lifecycle } = this.#engine;
    let settled: Promise<Home> | undefined;
    await keepTrying(
      () => {
        settled = this.#homes.settle(workflow, tag);
        return settled.catch((error: unknown) => (isRefusal(error) ? undefined : Promise.reject(error)));
      },
      () => this.#holders.has(trigger) && !lifecycle.isShuttingDown,
      logFailure(log, "A workflow waits for the backend", { workflow }),
    );
    return settled;
  }

  #codesOf(workflow: string): Set<string | undefined> {
    return new Set([...this.#holders.values()].filter((each) => each.workflow === workflow).map(({ code }) => code));
  }

  /** Resumes the runs that paused under a version of the workflow's function which no worker here has any more. */
  #resumeFixed({ workflow, home }: Holder): void {
    const { log, lifecycle } = this.#engine;
    if (!home || lifecycle.isShuttingDown || this.#codesOf(workflow).size === 0) return;
    const resumeAll = async (): Promise<void> => {
      const prefix = keys.status("paused", { workflow, id: "" });
      for await (const { key } of home.store.list(prefix)) {
        await home.changeIfKept({ workflow, id: key.slice(prefix.length) }, [], (run) => {
          const { code } = run.head;
          return code !== undefined && !this.#codesOf(workflow).has(code) && resumeRun(run);
        });
      }
    };
    resumeAll().catch(logFailure(log, "Resuming paused runs failed", { workflow }));
  }
}
