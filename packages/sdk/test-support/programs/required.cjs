const { registerWorker } = require("iii-sdk");
const { InvocationError } = require("iii-sdk/errors");
const { StateEventType } = require("iii-sdk/state");

const iii = registerWorker(process.argv[2], { shutdownTimeoutMs: 600_000, invocationTimeoutMs: 600_000 });
iii.registerFunction("event", () => StateEventType.Created);
iii.trigger({ function_id: "event" }).then(console.log, (error) => console.log(error instanceof InvocationError));
iii.shutdown();
