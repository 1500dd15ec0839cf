// A write whose trigger enqueues a job, for any version of iii-sdk. Its telemetry is global, so it gets a process.
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import * as sdk from "iii-sdk";

const iii = sdk.registerWorker(process.env.ENGINE_URL, { otel: { serviceName: "shop" } });

/** Later versions keep it in a package of their own. */
async function loadLogger() {
  const path = createRequire(import.meta.resolve("iii-sdk")).resolve(process.env.LOGGER_PACKAGE);
  return (await import(pathToFileURL(path.replace(/\.cjs$/, ".mjs")))).Logger;
}
const Logger = sdk.Logger ?? (await loadLogger());

iii.registerFunction("ship", async () => new Logger().warn("Shipped\nlate", { order: 7 }));
iii.registerFunction("changed", () =>
  iii.trigger({ function_id: "ship", payload: {}, action: sdk.TriggerAction.Enqueue({ queue: "default" }) }),
);
iii.registerTrigger({ type: "state", function_id: "changed", config: { scope: "orders" } });
await iii.trigger({ function_id: "state::set", payload: { scope: "orders", key: "k", value: 1 } });
