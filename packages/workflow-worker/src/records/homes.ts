import { EngineError } from "@iii-ts/core";
import { LONGEST_DURATION_MS, type RunAddress } from "@iii-ts/core/protocol";
import { Listeners } from "@iii-ts/core/worker";
import { functionIdOf, type JobPolicy } from "@iii-ts/jobs";
import { DurableStore } from "@iii-ts/store";
import { CHORE_FUNCTION } from "./chore.ts";
import { faultsOfRuns } from "./faults.ts";
import { runNotFound } from "./head.ts";
import { Home, type HomeOptions } from "./home.ts";
import { FORMAT, keys, WORKER_NAME } from "./keys.ts";

/** A run depends on each of its jobs, so none of them gives up. */
export const TIRELESS: Partial<JobPolicy> = {
  concurrency: 256,
  max_retries: Number.MAX_SAFE_INTEGER,
  backoff_ms: 100,
  max_backoff_ms: 5000,
  timeout_ms: LONGEST_DURATION_MS,
};

export interface Definition {
  format: number;
  tag?: string;
}

function readDefinition(workflow: string, text: string): Definition {
  const definition: Definition = JSON.parse(text);
  if (definition.format <= FORMAT) return definition;
  throw new EngineError(
    "UNSUPPORTED",
    `The runs of ${JSON.stringify(workflow)} are stored in format ${definition.format}, and this engine reads up to ${FORMAT}. Upgrade the engine.`,
  );
}

/** Finds where each workflow's runs are. The first use of a workflow settles that for good, so it is looked up once. */
export class Homes {
  /** Has the records under no tag. */
  readonly store: DurableStore;
  /** Fires when this engine first meets the workflows of a tag. Until then it does nothing for them. */
  readonly opened = new Listeners();
  readonly #options: HomeOptions;
  readonly #byTag = new Map<string | undefined, Home>();
  readonly #byWorkflow = new Map<string, Promise<Home>>();
  readonly #lookUps = new Map<string, Promise<Home | undefined>>();

  constructor(options: HomeOptions) {
    this.#options = options;
    this.store = new DurableStore(options.engine, {
      worker: WORKER_NAME,
      records: "workflows",
      kind: "workflow",
      offlineRetentionMs: LONGEST_DURATION_MS,
      whyKept: (inbox) =>
        functionIdOf(inbox) === CHORE_FUNCTION
          ? "These jobs are the timers of workflow runs, which would wait for ever without them. Cancel the runs instead."
          : undefined,
      reviewFaults: async (inbox, faults) => {
        const workflow = functionIdOf(inbox);
        const home = await this.find(workflow);
        return home ? faultsOfRuns(home, workflow, faults) : faults;
      },
    });
  }

  /** Stores the workflow's definition, unless it has one, whose tag then holds. */
  settle(workflow: string, tag: string | undefined): Promise<Home> {
    const known = this.#byWorkflow.get(workflow);
    if (known) return known;
    const key = this.store.keyOf(keys.definition(workflow));
    const home = this.store
      .submit({
        keys: [key],
        apply: (draft) => draft.get(key) ?? draft.put(key, JSON.stringify({ format: FORMAT, tag })),
      })
      .then(({ value: entry }) => this.#homeOf(readDefinition(workflow, entry.value).tag));
    this.#byWorkflow.set(workflow, home);
    home.catch(() => this.#byWorkflow.delete(workflow));
    return home;
  }

  /** Nothing for a workflow that has never been used. */
  find(workflow: string): Promise<Home | undefined> {
    // The calls that meet a lookup share it, and so keep their order.
    const known = this.#lookUps.get(workflow) ?? this.#byWorkflow.get(workflow);
    if (known) return known;
    const found = this.#lookUp(workflow).finally(() => this.#lookUps.delete(workflow));
    this.#lookUps.set(workflow, found);
    return found;
  }

  /** As `find`, but throws `RUN_NOT_FOUND`. */
  async of(address: RunAddress): Promise<Home> {
    const home = await this.find(address.workflow);
    if (home) return home;
    throw runNotFound(address);
  }

  /** In the order of their ids. */
  async definitions(): Promise<(Definition & { workflow: string })[]> {
    const found = [];
    const prefix = keys.definition("");
    for await (const { key, value } of this.store.list(prefix)) {
      const workflow = key.slice(prefix.length);
      found.push({ workflow, ...readDefinition(workflow, value) });
    }
    return found;
  }

  /** Also opens those that only other engines have used. */
  async all(): Promise<Set<Home>> {
    return new Set((await this.definitions()).map(({ tag }) => this.#homeOf(tag)));
  }

  async serve(): Promise<void> {
    await this.all();
  }

  async drain(deadline: Promise<void>): Promise<void> {
    await Promise.all([...this.#byTag.values()].map(({ store }) => store.drain(deadline)));
  }

  async #lookUp(workflow: string): Promise<Home | undefined> {
    const key = this.store.keyOf(keys.definition(workflow));
    const { value: entry } = await this.store.submit({ keys: [key], apply: (draft) => draft.get(key) });
    return entry ? this.settle(workflow, undefined) : this.#byWorkflow.get(workflow);
  }

  #homeOf(tag: string | undefined): Home {
    const known = this.#byTag.get(tag);
    if (known) return known;
    const home = new Home(tag === undefined ? this.store : this.store.under(tag), tag, this.#options);
    this.#byTag.set(tag, home);
    if (this.#options.engine.lifecycle.isShuttingDown) return home;
    void home.store.run(CHORE_FUNCTION, TIRELESS);
    this.opened.emit();
    return home;
  }
}
