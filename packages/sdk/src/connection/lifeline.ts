import { Worker } from "node:worker_threads";
import { LIFELINE_HEADER } from "@iii-ts/core/protocol";
import { LIFELINE_THREAD } from "./lifeline-thread.ts";

/** Where to tell an engine that the process behind one link is alive. */
interface Lifeline {
  url: string;
  headers: Record<string, string>;
}

/** With the function that hears if there is no thread for it. */
const lifelines = new Map<Lifeline, (error: unknown) => void>();
/** One for all clients, while any has a lifeline. */
let thread: Worker | undefined;

function startThread(): Worker {
  // The program's preloads, loaders and debugger are not for this thread.
  const env = { ...process.env, NODE_OPTIONS: "" };
  const started = new Worker(LIFELINE_THREAD, { eval: true, execArgv: [], env, workerData: LIFELINE_HEADER });
  // An answer rather than a timer of its own, which a test runner might fake.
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
