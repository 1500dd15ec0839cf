// Written for iii-sdk, with its telemetry left on. A new order fires a trigger, whose job reports back.
import { registerWorker, TriggerAction } from "iii-sdk";

const { III_URL, AUTHORIZATION, SCOPE } = process.env;
const iii = registerWorker(III_URL, { headers: AUTHORIZATION ? { Authorization: AUTHORIZATION } : {} });

iii.registerFunction(`${SCOPE}::placed`, async ({ new_value: order }) => {
  const action = TriggerAction.Enqueue({ queue: "default" });
  await iii.trigger({ function_id: `${SCOPE}::ship`, payload: order, action });
});
iii.registerTrigger({ type: "state", function_id: `${SCOPE}::placed`, config: { scope: SCOPE } });

iii.registerFunction(`${SCOPE}::ship`, async (order) => {
  await iii.trigger({ function_id: `${SCOPE}::shipped`, payload: order });
  console.log(`Shipped ${order.item}`);
});

process.once("SIGTERM", async () => {
  await iii.shutdown();
  console.log("Stopped");
});

await iii.trigger({ function_id: "state::set", payload: { scope: "services", key: SCOPE, value: "up" } });
console.log("Ready");
