// A worker process. It records the start and the end of each run, and prints a dot whenever one starts.
import { registerWorker } from "@iii-ts/sdk";
import { appenderTo } from "../history/append.mjs";
import { callUntilAcknowledged, serveHandlers } from "./handlers.mjs";
import { serveWorkflow } from "./workflow.mjs";

const { file, urls, namesByPort, ...settings } = JSON.parse(process.argv[2]);
const { worker, kinds } = settings;
const record = appenderTo(file);
const iii = registerWorker(urls, { workerName: worker, reconnectionConfig: { maxDelayMs: 200 } });
let connections = 0;
iii.on("disconnected", () => connections++);

let [engine] = Object.values(namesByPort);
const stopping = new AbortController();
async function findEngine() {
  engine = "unknown";
  const { addresses } = await callUntilAcknowledged(iii, "engine::status", {}, stopping.signal);
  engine = namesByPort[addresses.map((address) => new URL(address).port).find((port) => port in namesByPort)];
}
if (urls.length > 1) iii.on("connected", () => findEngine().catch(() => {}));

/** Records the start of a run, and gives the function that records its end. */
function begin(facts) {
  const run = { ...facts, worker, engine, connection: `${process.pid}.${connections}` };
  record({ type: "started", ...run });
  process.stdout.write(".");
  return (type) => record({ type, ...run });
}

serveHandlers(iii, begin, settings);
if (kinds.includes("workflow")) serveWorkflow(iii, begin, settings);

process.once("SIGTERM", () => {
  stopping.abort();
  void iii.shutdown();
});
// A publish waits for the registrations before it.
await callUntilAcknowledged(iii, "iii::durable::publish", { topic: "unheard", data: worker });
console.log("Ready");
