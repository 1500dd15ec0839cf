// Compiled, never run: code as it is written for iii-sdk, and our additions to it.
import {
  type EnqueueResult,
  type IIIClient,
  IIIInvocationError,
  type InitOptions,
  type ISdk,
  type JobMetadata,
  type JsonValue,
  Logger,
  type RemoteFunctionHandler,
  registerWorker,
  TriggerAction,
} from "iii-sdk";
import { EngineFunctions } from "iii-sdk/engine";
import { InvocationError } from "iii-sdk/errors";
import type { FunctionRef } from "iii-sdk/runtime";
import { type StateEvent, type StateEventData, StateEventType, type StateUpdateResult } from "iii-sdk/state";
import type { UpdateOp } from "iii-sdk/stream";
import type { TriggerHandler } from "iii-sdk/trigger";

type User = { email: string };

const options: InitOptions = {
  workerName: "profiles",
  otel: { enabled: false },
  enableMetricsReporting: false,
  reconnectionConfig: { maxRetries: -1 },
};
const iii: ISdk & IIIClient = registerWorker(process.env.III_URL, options);
const logger = new Logger();

iii.registerFunction({ id: "changed" }, async (event) => {
  if (event.old_value?.email === event.new_value.email) return;
  const receipt = await iii.trigger({
    function_id: "verify",
    payload: { email: event.new_value.email },
    action: TriggerAction.Enqueue({ queue: "mail", delay_ms: 10 }),
  });
  logger.info(receipt.messageReceiptId);
});
iii.registerFunction("verify", async (payload, metadata, { signal }) => [payload.email, metadata?.attempt, signal]);
iii.registerFunction("destructured", async ({ email }) => email.length, { description: "Measures" });
iii.registerFunction("iii22", async (user: User, metadata?: JsonValue) => [user.email, metadata]);
iii.registerFunction("job", async (_user: User, job: JobMetadata) => job.attempt + 1);
iii.registerTrigger({ type: "state", function_id: "changed", config: { scope: "users" } }).unregister();

const inner: RemoteFunctionHandler<User, string> = async ({ email }) => email;
const wrapped: FunctionRef = iii.registerFunction("wrapped", (user) => inner(user));
iii.registerFunction("inner", inner);

iii.registerFunction("loose", async (event: StateEventData<User>) => event.new_value?.email);
iii.registerFunction("typed", async (event: StateEvent<User>) => {
  // @ts-expect-error A deletion has no new value.
  logger.info(event.new_value.email);
  if (event.event_type === "state:created") return event.new_value.email;
  if (event.event_type === StateEventType.Updated) return event.old_value.email + event.new_value.email;
  return event.old_value?.email;
});

const provider: TriggerHandler<{ every: number }> = { async registerTrigger() {}, async unregisterTrigger() {} };
const tick = iii.registerTriggerType({ id: "tick", description: "Ticks" }, provider);
// @ts-expect-error The config is checked.
tick.registerTrigger(wrapped.id, { every: "day" });

try {
  const ops: UpdateOp[] = [{ type: "increment", path: "visits", by: 1 }];
  const updated: StateUpdateResult<User> = await iii.trigger({ function_id: "state::update", payload: { ops } });
  const { functions } = await iii.trigger({ function_id: EngineFunctions.LIST_FUNCTIONS, payload: {} });
  const receipt = await iii.trigger<User, EnqueueResult>({ function_id: "verify", payload: updated.new_value });
  await iii.trigger({ function_id: functions[0].function_id, payload: receipt, action: TriggerAction.Void() });
} catch (error) {
  if (error instanceof InvocationError || error instanceof IIIInvocationError) logger.error(error.code, error.reason);
}
await iii.shutdown();
