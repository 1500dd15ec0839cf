import { defineWorkflow } from "@iii-ts/sdk";
import { testEngine } from "../../../test-support/test-engine.ts";

export { fail, hang, restartableEngine, START } from "../../../test-support/test-engine.ts";

export const flow = defineWorkflow("flow");

/** Adds to a test engine: `serve` runs a function as `flow` on a new worker, and `run` also starts it. */
export function withWorkflows(engine) {
  const { iii, settle } = engine;
  const serve = (code, definition = flow, options = {}) => {
    const worker = engine.worker(options).iii;
    worker.handle(definition, code);
    return worker;
  };
  const start = async (input, options, definition = flow) => {
    const handle = await iii.start(definition, input, options);
    await settle();
    return handle;
  };
  const run = (code, input, options) => {
    serve(code);
    return start(input, options);
  };
  /** Replaces a worker whose process has died. */
  const replace = async (worker, code, definition = flow) => {
    engine.crash(worker);
    await settle();
    const next = serve(code, definition);
    await settle();
    return next;
  };
  return { ...engine, serve, start, run, replace };
}

export async function workflowEngine(options) {
  return withWorkflows(await testEngine(options));
}

/** A log, and steps and undos that write to it. */
export function diary() {
  const log = [];
  const note = (text, value) => () => {
    log.push(text);
    return value;
  };
  const undoable = (run, name) => run.step(name, note(name), { undo: note(`undo ${name}`) });
  return { log, note, undoable };
}

export const statusOf = async (handle) => (await handle.get()).status;
export const outlineOf = async (handle) =>
  (await handle.history()).map(({ kind, name, status }) => `${kind} ${name} ${status}`);
export const untilAborted = ({ signal }) =>
  new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
