import { EngineBuilder } from "@iii-ts/core";
import { ignore } from "@iii-ts/core/protocol";
import { workerManager } from "@iii-ts/worker-manager";
import { onTestFinished } from "vitest";

/** An engine in this process with a listener, an `echo` function and no backends. It ends with the test. */
export async function listeningEngine(config = {}, shutdownTimeoutMs = 200) {
  const warnings = [];
  const record = (fields, message) => warnings.push({ ...fields, message });
  const log = { debug: ignore, info: ignore, warn: record, error: record };
  const engine = await new EngineBuilder({ log, shutdownTimeoutMs })
    .addWorker(workerManager.name, { port: 0, ...config })
    .build();
  onTestFinished(() => engine.shutdown());
  engine.registerFunction("echo", (payload) => payload);
  const url = engine.addresses[0];
  return { engine, url, port: Number(new URL(url).port), warnings };
}
