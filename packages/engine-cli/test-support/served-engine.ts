import "@iii-ts/adapter-memory";
import { EngineBuilder, silentLogger } from "@iii-ts/core";
import { parseJson } from "@iii-ts/protocol";
import { queueWorker } from "@iii-ts/queue-worker";
import { registerWorker } from "@iii-ts/sdk";
import { stateWorker } from "@iii-ts/state-worker";
import { workerManager } from "@iii-ts/worker-manager";
import { workflowWorker } from "@iii-ts/workflow-worker";
import { onTestFinished, vi } from "vitest";
import "../../../test-support/limited-adapters.ts";
import { shorthand } from "../../../test-support/shorthand.ts";
import { run } from "./in-process.ts";

/** An engine in this process, which commands find through `III_URL`, and a worker on it. */
export async function servedEngine(adapter = "memory", queue_configs = {}, { workflows = false } = {}) {
  const builder = new EngineBuilder({ log: silentLogger, shutdownTimeoutMs: 200 })
    .addWorker(stateWorker.name, { adapter })
    .addWorker(queueWorker.name, { adapter, queue_configs })
    .addWorker(workerManager.name, { port: 0 });
  const engine = await (workflows ? builder.addWorker(workflowWorker.name) : builder).build();
  const [url] = engine.addresses;
  vi.stubEnv("III_URL", url);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await engine.shutdown();
  });
  const worker = () => {
    const client = registerWorker(url, { shutdownTimeoutMs: 0, onError() {} });
    onTestFinished(() => client.shutdown());
    return shorthand(client);
  };
  return { engine, url, worker, ...worker() };
}

/** Runs a command line whose words have no spaces. */
export function cli(line, streams) {
  return run(line.split(" "), streams);
}

/** What a command prints with `--json`, a value for each line. */
export async function values(line) {
  return (await cli(`${line} --json`)).stdout.split("\n").filter(Boolean).map(parseJson);
}
