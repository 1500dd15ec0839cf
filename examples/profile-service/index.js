import { randomUUID } from "node:crypto";
import { registerWorker, TriggerAction } from "@iii-ts/sdk";

const iii = registerWorker(process.env.III_URL);

// When a profile's email address changes, enqueue a job to verify it.
iii.registerFunction("profiles::changed", async ({ old_value: before, new_value: after }) => {
  if (!before || !after || before.email === after.email) return;
  console.log(`${after.name} changed address from ${before.email} to ${after.email}`);
  await iii.trigger({
    function_id: "emails::verify",
    payload: { email: after.email },
    action: TriggerAction.Enqueue({ queue: "default" }),
  });
});
iii.registerTrigger({ type: "state", function_id: "profiles::changed", config: { scope: "profiles" } });

// A job that throws is retried. This one fails once, to show it.
iii.registerFunction("emails::verify", async ({ email }, { attempt }) => {
  if (attempt === 1) {
    console.log("Attempt 1: the mail server is busy");
    throw new Error("The mail server is busy");
  }
  console.log(`Attempt ${attempt}: sent a verification link to ${email}`);
  await iii.shutdown(); // A real service would keep running.
});

const key = randomUUID();
const save = (value) => iii.trigger({ function_id: "state::set", payload: { scope: "profiles", key, value } });

await save({ name: "Ada", email: "ada@example.com" });
await save({ name: "Ada", email: "ada@example.org" });
