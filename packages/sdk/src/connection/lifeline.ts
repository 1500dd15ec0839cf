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

/** The payload of the thread's pings, which it can read while this one is blocked: the turns, then the allowance. */
const progress = new DataView(new SharedArrayBuffer(8));

/** Counts a point at which one handler may end and the next begin. It shows progress while the event loop is blocked. */
export function countTurn(): void {
  progress.setUint32(0, progress.getUint32(0) + 1);
}

/** The engine takes the worker for stuck once a turn has lasted longer than any time that was given here. */
export function allowTurnsOf(ms: number): void {
  const seconds = Math.min(Math.ceil(ms / 1000), 2 ** 32 - 1);
  progress.setUint32(4, Math.max(progress.getUint32(4), seconds));
}

function startThread(): Worker {
  // The program's preloads, loaders and debugger are not for this thread.
  const env = { ...process.env, NODE_OPTIONS: "" };
  const workerData = { confirmation: LIFELINE_HEADER, progress };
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
