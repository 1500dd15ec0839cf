// Compiled by `npm run typecheck`, and never run. Each expected error is a mistake that users must be kept from making.
import { z } from "@iii-ts/core";
import { expectTypeOf } from "vitest";
import { defineFunction, defineTopic, registerWorker, StateEventType } from "../index.ts";

interface User {
  email: string;
  visits: number;
  tags: string[];
  nickname?: string;
}

const iii = registerWorker();
const users = iii.scope<User>("users");
const send = defineFunction<{ to: string }, { sent: boolean }>("mail::send");
const ping = defineFunction("ping");
const measure = defineFunction("measure", { payload: z.string().transform((text) => text.length), result: z.number() });

expectTypeOf(await users.get("ada")).toEqualTypeOf<User | undefined>();
for await (const { value } of users) expectTypeOf(value).toEqualTypeOf<User>();
expectTypeOf((await users.watch()).values).toEqualTypeOf<ReadonlyMap<string, User>>();
users.onChange("audit", (event) => {
  if (event.event_type === StateEventType.Updated) expectTypeOf(event.old_value).toEqualTypeOf<User>();
});
iii.scope("stock", z.number()).onChange("restock", (event) => {
  if (event.invalid_old_value) expectTypeOf(event.old_value).toEqualTypeOf<undefined>();
  else if (event.event_type === StateEventType.Updated) expectTypeOf(event.old_value).toEqualTypeOf<number>();
});
await users.update("ada", [
  { type: "increment", path: "visits", by: 1 },
  { type: "append", path: "tags", value: "new" },
  { type: "merge", value: { email: "ada@example.com" } },
  { type: "remove", path: "nickname" },
]);
await iii.scope<number>("counters").update("hits", [{ type: "increment", path: "", by: 1 }]);
await iii.scope("untyped").update("any", [{ type: "increment", path: "anything", by: 1 }]);
// @ts-expect-error: a field is missing.
await users.set("ada", { email: "ada@example.com" });
// @ts-expect-error: not a number.
await users.update("ada", [{ type: "increment", path: "email", by: 1 }]);
// @ts-expect-error: no such field.
await users.update("ada", [{ type: "set", path: "emial", value: "" }]);
// @ts-expect-error: the field is required.
await users.update("ada", [{ type: "remove", path: "email" }]);

expectTypeOf(await iii.call(send, { to: "ada" })).toEqualTypeOf<{ sent: boolean }>();
expectTypeOf(await iii.call(measure, "text")).toEqualTypeOf<number>();
expectTypeOf(await (await iii.enqueue(send, { to: "ada" }, { keep_result: true })).result()).toEqualTypeOf<{
  sent: boolean;
}>();
await iii.call(ping);
await iii.enqueue(ping);
iii.handle(send, ({ to }) => ({ sent: to.length > 0 }));
iii.handle(measure, (length) => length * 2);
// @ts-expect-error: the wrong payload.
await iii.call(send, { address: "ada" });
// @ts-expect-error: no payload.
await iii.enqueue(send);
// @ts-expect-error: callers give the schema's input.
await iii.enqueue(measure, 4);
// @ts-expect-error: the wrong result.
iii.handle(send, () => ({ sent: "yes" }));
// @ts-expect-error: no result is kept.
await (await iii.enqueue(send, { to: "ada" })).result();

const signups = defineTopic<User>("signups");
const lengths = defineTopic("lengths", { payload: z.string().transform((text) => text.length) });
iii.subscribe(signups, "greet", (user) => expectTypeOf(user).toEqualTypeOf<User>());
iii.subscribe(lengths, "count", (length) => expectTypeOf(length).toEqualTypeOf<number>());
iii.schedule("0 9 * * *", "report", ({ scheduled_time }) => expectTypeOf(scheduled_time).toEqualTypeOf<string>());
iii.onDeadLetter(send, "bounce", ({ data, error }) => expectTypeOf(data.to + error.message).toEqualTypeOf<string>());
iii.onDeadLetter({ queue: "mail" }, "alert", ({ data }) => data.anything);
await iii.publish(lengths, "text");
await iii.publish("untyped", { any: "thing" });
// @ts-expect-error: publishers give the schema's input.
await iii.publish(lengths, 4);

const { jobs } = await iii.transaction(async (tx) => {
  const kept = tx.enqueue(send, { to: "ada" }, { keep_result: "1h" });
  expectTypeOf(kept.result).returns.resolves.toEqualTypeOf<{ sent: boolean }>();
  // @ts-expect-error: no result is kept.
  tx.enqueue(send, { to: "ada" }).result();
  // @ts-expect-error: the wrong message.
  tx.publish(signups, "ada");
  expectTypeOf(await tx.get(users, "ada")).toEqualTypeOf<User | undefined>();
  tx.update(users, "ada", [{ type: "increment", path: "visits", by: 1 }]);
  tx.enqueue(send, { to: "ada" });
  // @ts-expect-error: the wrong value.
  tx.set(users, "ada", 7);
  // @ts-expect-error: the wrong payload.
  tx.enqueue(send, { to: 7 });
});
// @ts-expect-error: it is not known whether a result is kept.
await jobs[0]?.result();
