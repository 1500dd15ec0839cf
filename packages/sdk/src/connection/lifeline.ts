import { Worker } from "node:worker_threads";
import { LIFELINE_HEADER } from "@iii-ts/protocol";
import { LIFELINE_THREAD } from "./lifeline-thread.ts";

/** Where to tell an engine that the process behind one link is alive. */
interface Lifeline {
  url: string;
  headers: Record<string, string>;
}

/** Each with the function to call if the thread cannot run. */
const lifelines = new Map<Lifeline, (error: unknown) => void>();
/** One for all clients, while any has a lifeline. */
let thread: Worker | undefined;

/** Shared with the thread, which can read it while this one is blocked. */
const turns = new Int32Array(new SharedArrayBuffer(4));

/** Counts a point at which one handler may end and the next begin. It shows progress while the event loop is blocked. */
export function countTurn(): void {
  Atomics.add(turns, 0, 1);
}

function startThread(): Worker {
  // The program's preloads, loaders and debugger are not for this thread.
  const env = { ...process.env, NODE_OPTIONS: "" };
  const workerData = { confirmation: LIFELINE_HEADER, turns };
  const started = new Worker(LIFELINE_THREAD, { eval: true, execArgv: [], env, workerData });
  // The thread asks and this answers, because a timer here might be faked by a test runner.
  started.on("message", () => started.postMessage(null));
  started.on("error", (error) => thread === started && fail(error));
  started.unref();
  return started;
}

function fail(error: unknown): void {
  thread = undefined;
  for (const onFailure of lifelines.values()) onFailure(error);
}

function tellThread(): void {
  if (lifelines.size === 0) {
    void thread?.terminate();
    thread = undefined;
    return;
  }
  try {
    thread ??= startThread();
    thread.postMessage([...lifelines.keys()]);
  } catch (error) {
    fail(error);
  }
}

/** Keeps the link that has `key` open while this thread's event loop is blocked. Returns the function that ends that. */
export function addLifeline(
  url: URL,
  headers: Record<string, string>,
  key: string,
  onFailure: (error: unknown) => void,
): () => void {
  const lifeline = { url: url.href.replace(/^ws/, "http"), headers: { ...headers, [LIFELINE_HEADER]: key } };
  lifelines.set(lifeline, onFailure);
  tellThread();
  return () => {
    lifelines.delete(lifeline);
    tellThread();
  };
}
