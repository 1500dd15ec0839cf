import { EngineBuilder, silentLogger } from "@iii-ts/core";
import "@iii-ts/adapter-memory";
import "@iii-ts/queue-worker";
import "@iii-ts/state-worker";
import "@iii-ts/worker-manager";
import { onTestFinished } from "vitest";

/** An engine in this process, from each worker's name and config. The caller shuts it down. */
export function buildEngine(workers, options = {}) {
  const builder = new EngineBuilder({ log: silentLogger, shutdownTimeoutMs: 200, ...options });
  for (const [name, config] of Object.entries(workers)) builder.addWorker(name, config);
  return builder.build();
}

/** As `buildEngine`, and it ends with the test. */
export async function engineWith(workers, options = {}) {
  const engine = await buildEngine(workers, options);
  onTestFinished(() => engine.shutdown());
  return engine;
}

/** Registers a function, and gives the list of the payloads that it is called with. */
export function recorded(engine, functionId, handler = (_payload, _context) => undefined) {
  const payloads = [];
  engine.registerFunction(functionId, (payload, context) => {
    payloads.push(payload);
    return handler(payload, context);
  });
  return payloads;
}

export function enqueue(engine, queue, functionId, payload, options = {}) {
  return engine.call(functionId, payload, { action: { type: "enqueue", queue, ...options } });
}
