import { type CallContext, type Engine, EngineError } from "@iii-ts/core";
import { claim, journal, listen } from "./activation/claim.ts";
import { commit } from "./activation/commit.ts";
import { doChore } from "./chores.ts";
import { CHORE_FUNCTION } from "./records/chore.ts";
import type { Homes } from "./records/homes.ts";
import { WORKER_NAME } from "./records/keys.ts";
import { cancel, resume, signal } from "./runs/control.ts";
import { restart } from "./runs/restart.ts";
import { resumeAll } from "./runs/resume-all.ts";
import { start, transaction } from "./runs/start.ts";
import { count, find } from "./views/across.ts";
import { history } from "./views/history.ts";
import { definitions, list } from "./views/list.ts";
import { awaitRun, get } from "./views/run-view.ts";
import { CHANGE_FUNCTION, type Followers } from "./waits/followers.ts";

type WorkflowFunction = (homes: Homes, payload: never, context: CallContext) => Promise<unknown>;

export function registerFunctions(engine: Engine, homes: Homes, followers: Followers): void {
  const provide = (id: string, description: string, run: WorkflowFunction, metadata?: object): void =>
    void engine.registerFunction(id, (payload, context) => run(homes, payload as never, context), {
      description,
      metadata,
      worker: WORKER_NAME,
    });
  provide("workflow::start", "Starts a run, unless one has its id", start);
  provide("workflow::transaction", "As state::transaction, and starts runs in the same commit", transaction);
  provide("workflow::signal", "Sends a run a signal", signal);
  provide("workflow::get", "Tells how a run stands, and what it waits for", get);
  provide("workflow::await", "Waits for a run to end", awaitRun);
  provide("workflow::history", "Reads a page of a run's steps", history);
  provide("workflow::cancel", "Stops a run, and undoes its steps", cancel);
  provide("workflow::resume", "Continues a run that is paused", resume);
  provide("workflow::resume_all", "Continues every paused run of a workflow", resumeAll);
  provide("workflow::restart", "Runs a run again, from its start or from a step", restart);
  provide("workflow::list", "Reads a page of a workflow's runs", list);
  provide("workflow::find", "Finds the runs with an id, in every workflow", find);
  provide("workflow::count", "Counts each workflow's runs by status", count);
  provide("workflow::definitions", "Lists the workflows", definitions);

  const internal = (id: string, description: string, run: WorkflowFunction): void =>
    provide(id, description, run, { internal: true });
  internal("workflow::claim", "Makes a worker the owner of a run", claim);
  internal("workflow::journal", "Reads a page of a run's journal", journal);
  internal("workflow::commit", "Records the steps of a run's owner", commit.bind(null, engine));
  internal("workflow::listen", "Waits for news for a run's owner", listen);
  internal("workflow::follow", "Has a run follow a key", (_, payload) => followers.follow(payload));

  const own = (id: string, description: string, run: WorkflowFunction): void =>
    internal(id, description, (_, payload, context) => {
      if (context.caller === engine.local) return run(homes, payload, context);
      throw new EngineError("UNSUPPORTED", `Only the engine's own jobs call ${id}.`);
    });
  own(CHANGE_FUNCTION, "Brings a change of state to runs", (_, event, context) => followers.accept(event, context));
  own(CHORE_FUNCTION, "Does what a run left for later", (_, chore) => doChore(engine, homes, followers, chore));
}
