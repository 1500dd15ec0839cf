// Handles what `deployment/traffic.ts` sends. Each run is a line in RUN_LOG as it starts, which outlasts a kill.
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { registerWorker } from "@iii-ts/sdk";

const iii = registerWorker();

async function handle({ lane, n, ms = 2 }) {
  appendFileSync(process.env.RUN_LOG, `${lane} ${n}\n`);
  await sleep(ms);
  // A handler's own calls have to work wherever its connection has gone.
  await iii.trigger({ function_id: "state::get", payload: { scope: "traffic", key: lane } });
  return n;
}

iii.registerFunction("traffic::step", handle);
iii.registerFunction("traffic::event", ({ new_value }) => handle(new_value));
iii.registerTrigger({
  type: "state",
  function_id: "traffic::event",
  config: { scope: "traffic", queue_config: { maxRetries: 1 } },
});

process.once("SIGTERM", () => iii.shutdown());
await iii.trigger({ function_id: "state::scan", payload: { scope: "traffic", limit: 1 } });
console.log("Ready");
