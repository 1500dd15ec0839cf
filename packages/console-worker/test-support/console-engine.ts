import "@iii-ts/adapter-memory";
import "@iii-ts/queue-worker";
import "@iii-ts/state-worker";
import "@iii-ts/worker-manager";
import "@iii-ts/workflow-worker";
import "../src/index.ts";
import { EngineBuilder } from "@iii-ts/core";
import { registerWorker } from "@iii-ts/sdk";
import { onTestFinished } from "vitest";
import { shorthand } from "../../../test-support/shorthand.ts";

/** An engine with real ports that ends with the test. Each option is a worker's `config`. */
export async function consoleEngine({
  state = {},
  queue = {},
  listener = {},
  console = { port: 0 },
  clock,
  workflows,
} = {}) {
  const logged = [];
  const record = (...line) => logged.push(JSON.stringify(line));
  const log = { debug: record, info: record, warn: record, error: record };
  const builder = new EngineBuilder({ log, clock, shutdownTimeoutMs: 100 })
    .addWorker("iii-state", { adapter: "memory", ...state })
    .addWorker("iii-queue", { adapter: "memory", ...queue })
    .addWorker("iii-console", console)
    .addWorker("iii-worker-manager", { port: 0, ...listener });
  const engine = await (workflows ? builder.addWorker("iii-workflow") : builder).build();
  onTestFinished(() => engine.shutdown());
  const [url, socketUrl] = ["http:", "ws:"].map((scheme) => engine.addresses.find((each) => each.startsWith(scheme)));
  const worker = (workerName = "shop", more = {}) => {
    const iii = registerWorker(socketUrl, {
      workerName,
      token: listener.token,
      shutdownTimeoutMs: 100,
      onError() {},
      ...more,
    });
    onTestFinished(() => iii.shutdown());
    return shorthand(iii);
  };
  const inbox = async (wanted) =>
    (await engine.call("engine::queue::overview")).inboxes.find(({ name }) => name === wanted);
  return { engine, url, logged, worker, inbox };
}
