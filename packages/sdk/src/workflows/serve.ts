import { createHash } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type ActivationJob, activationIdOf, type Claim, codeOf } from "@iii-ts/protocol";
import { allowTurnsOf } from "../connection/lifeline.ts";
import { invalidArgument } from "../failures.ts";
import type { Abortable } from "../handlers/abortable.ts";
import type { CallMetadata, Run } from "../handlers/context.ts";
import type { FunctionRef } from "../registrations/types.ts";
import { orNoRetry } from "../typed/base.ts";
import type { AnyWorkflow } from "../typed/workflow-definition.ts";
import { readInput, startRequest } from "../typed/workflow-schemas.ts";
import type { Execution } from "./replay/execution.ts";
import { Journal } from "./replay/journal.ts";
import { check, execute, type WorkflowCode } from "./replay/replay.ts";
import { DEFAULT_TIMEOUT_MS } from "./replay/run-object.ts";
import { Activation, type ActivationSite } from "./running/activation.ts";
import { Line } from "./running/line.ts";
import { Resting } from "./running/resting.ts";

export type WorkflowSite = Omit<ActivationSite, "code">;

/** One workflow, as this worker runs it. */
class Served {
  readonly site: ActivationSite;
  readonly code: WorkflowCode;
  readonly #resting = new Resting();
  /** The journals of the activations that are under way. */
  readonly #holding = new Set<string>();

  constructor(site: WorkflowSite, code: WorkflowCode) {
    this.site = { ...site, code: createHash("sha256").update(String(code.run)).digest("base64url").slice(0, 16) };
    this.code = code;
  }

  /** Ends only once the run needs this job no more, or the job is no longer this worker's. */
  async activate(job: ActivationJob, handling: Abortable): Promise<void> {
    for (;;) {
      const line = new Line(this.site.base, this.code.workflow.id, job, handling);
      try {
        return await this.#hold(line, job, handling);
      } catch (error) {
        // A worker that was given up for dead may have claimed the run late. Its own job ends, and this one goes on.
        if (codeOf(error) !== "FENCED") throw error;
      } finally {
        line.close();
      }
    }
  }

  async #hold(line: Line, job: ActivationJob, handling: Abortable): Promise<void> {
    // The reply that lets the run's last activation go may have come in the same message as this job.
    if (this.#holding.has(job.uid)) await nextTurn();
    const claimed = await this.#claim(line, job, this.#resting.take(job.uid));
    if (!claimed) return;
    const { execution, claim } = claimed;
    const activation = new Activation(this.site, line, execution, claim);
    let isResting = false;
    this.#holding.add(job.uid);
    try {
      const release = await activation.run(handling);
      isResting = release === "suspend" || release === "yield";
    } finally {
      this.#holding.delete(job.uid);
      if (!isResting) execution.halt();
      else if (!this.site.replaysEveryStep) this.#resting.keep(execution);
    }
  }

  async #claim(
    line: Line,
    job: ActivationJob,
    rested: Execution | undefined,
  ): Promise<{ execution: Execution; claim: Claim } | null> {
    const journal = rested?.journal ?? new Journal(job.uid);
    const { restarts } = journal;
    const claim = await line.claim(rested ?? { journal, add: (entry) => journal.add(entry) });
    if (claim && rested && journal.restarts !== restarts) return this.#claim(line, job, undefined);
    return claim && { claim, execution: rested ?? execute(this.code, job.id, journal) };
  }

  /** An event's job has one id however often it is delivered, so it starts one run. */
  async start(input: unknown, metadata: CallMetadata): Promise<unknown> {
    const { workflow } = this.code;
    await orNoRetry(() => readInput(workflow, input));
    const id = metadata?.job_id ?? metadata?.run_id;
    return this.site.base.call("workflow::start", startRequest(workflow, input, { id }));
  }
}

export function serveWorkflow(site: WorkflowSite, workflow: AnyWorkflow, run: WorkflowCode["run"]): FunctionRef {
  const { id, description, tag, concurrency } = workflow;
  if (typeof run !== "function") throw invalidArgument(`The handler of ${JSON.stringify(id)} is not a function.`);
  const { client, guard } = site.base;
  const served = new Served(site, { workflow, run, guard });
  const function_id = activationIdOf(id);
  allowTurnsOf(DEFAULT_TIMEOUT_MS);
  const parts = [
    client.registerFunction({ id, description, metadata: { workflow: true } }, (input, metadata) =>
      served.start(input, metadata),
    ),
    client.registerFunction(
      { id: function_id, metadata: { internal: true } },
      (job, _, context): Promise<unknown> =>
        job.check ? check(site.base, served.code, job.id) : served.activate(job, context as Run),
    ),
    client.registerTrigger({
      type: "workflow",
      function_id,
      config: { workflow: id, tag, concurrency, code: served.site.code },
    }),
  ];
  return {
    id,
    unregister() {
      for (const part of parts.toReversed()) part.unregister();
    },
  };
}
