import { readSync } from "node:fs";
import { registerWorker } from "iii-sdk";

const iii = registerWorker();
iii.on("disconnected", () => console.log("disconnected"));
iii.registerFunction("work", () => "blocker");
iii.registerFunction("block", async () => {
  const echo = iii.trigger({ function_id: "echo", payload: "answered", timeoutMs: 1500 });
  // The event loop stands still until the test writes a byte.
  readSync(0, Buffer.alloc(1));
  return echo;
});
