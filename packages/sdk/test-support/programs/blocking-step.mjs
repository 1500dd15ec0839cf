import { readSync, writeSync } from "node:fs";
import { defineWorkflow, registerWorker } from "../../dist/index.js";

function work() {
  writeSync(1, "blocking");
  // The event loop stands still until the test writes a byte.
  readSync(0, Buffer.alloc(1));
  return "blocker";
}

registerWorker().handle(defineWorkflow("flow"), (options, run) => run.step("work", work, options));
