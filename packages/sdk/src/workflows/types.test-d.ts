// Compiled by `npm run typecheck`, and never run. Each expected error is a mistake that users must be kept from making.
import { z } from "@iii-ts/core";
import { expectTypeOf } from "vitest";
import { defineFunction, defineWorkflow, registerWorker } from "../index.ts";

const iii = registerWorker();
const depots = iii.scope<{ open: boolean }>("depots");
const measure = defineFunction<string, number>("measure");
const nightly = defineWorkflow("nightly");
const plain = defineWorkflow<{ id: string }, number, { stop: undefined }>("plain");
const fulfil = defineWorkflow("fulfil", {
  input: z.object({ total: z.string().transform(Number) }),
  result: z.string(),
  signals: { approval: z.object({ at: z.string().transform((text) => new Date(text)) }) },
});

iii.handle(fulfil, async (order, run) => {
  expectTypeOf(order).toEqualTypeOf<{ total: number }>();
  expectTypeOf(await run.waitFor("approval")).toEqualTypeOf<{ at: Date }>();
  expectTypeOf(await run.waitFor("approval", { timeout: "3d" })).toEqualTypeOf<{ at: Date } | undefined>();
  const charge = await run.step("charge", async ({ key }) => ({ key, at: new Date() }), {
    undo: (charged) => expectTypeOf(charged).toEqualTypeOf<{ key: string; at: string }>(),
  });
  expectTypeOf(charge.at).toEqualTypeOf<string>();
  await run.transaction("take", (tx) => tx.get(depots, "a"), { undo: (tx, old) => old && tx.set(depots, "a", old) });
  expectTypeOf(await run.waitUntil("open", depots, "a", (depot) => depot?.open)).toEqualTypeOf<
    { open: boolean } | undefined
  >();
  expectTypeOf(await run.child("child", plain, { id: "1" })).toEqualTypeOf<number>();
  const winner = await run.race([run.call("call", measure, "word"), run.sleep("nap", 1).then(() => "late" as const)]);
  expectTypeOf(winner).toEqualTypeOf<number | "late">();
  // @ts-expect-error: there is no such signal.
  await run.waitFor("aproval");
  // @ts-expect-error: the payload is text.
  await run.call("call", measure, 1);
  return order.total > 1 ? "shipped" : run.continueWith({ total: "2" });
});
// @ts-expect-error: the result is a number.
iii.handle(plain, () => "text");
iii.handle(nightly, (_, run) => run.waitFor("anything"));

const handle = await iii.start(fulfil, { total: "1" }, { id: "1", key: "ann" });
expectTypeOf(await handle.result()).toEqualTypeOf<string>();
await handle.signal("approval", { at: "2030-01-01" });
await iii.run(plain, "1").signal("stop");
await (await iii.start(nightly)).signal("anything", 1);
expectTypeOf((await iii.transaction((tx) => tx.start(plain, { id: "1" }).id)).value).toEqualTypeOf<
  string | undefined
>();
// @ts-expect-error: the signal has data.
await handle.signal("approval");
// @ts-expect-error: the input is missing.
await iii.start(fulfil);
// @ts-expect-error: a function is no workflow.
await iii.start(measure, "word");
