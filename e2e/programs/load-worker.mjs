// Handles what `support/load.ts` produces. Each finished run is a line in RUN_LOG, which outlasts a kill.
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { registerWorker } from "@iii-ts/sdk";

const iii = registerWorker(undefined, { reconnectionConfig: { maxDelayMs: 100 }, onError() {} });

async function handle({ lane, n }) {
  // Keeps jobs in flight, so that a kill finds some.
  await sleep(6);
  appendFileSync(process.env.RUN_LOG, `${lane} ${n}\n`);
}

// One attempt each, so that a run which is wrongly counted as failed shows as a dead letter.
const queue_config = { maxRetries: 1 };
iii.registerFunction("load::job", handle);
iii.registerFunction("load::message", handle);
iii.registerFunction("load::event", ({ new_value }) => handle(new_value));
iii.registerTrigger({ type: "state", function_id: "load::event", config: { scope: "load", queue_config } });
iii.registerTrigger({
  type: "durable:subscriber",
  function_id: "load::message",
  config: { topic: "load-topic", queue_config },
});

process.once("SIGTERM", () => iii.shutdown());
await iii.trigger({ function_id: "state::set", payload: { scope: "workers", key: "latest", value: process.pid } });
console.log("Ready");
