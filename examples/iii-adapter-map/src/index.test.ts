import { describeStateAdapter } from "@iii-ts/adapter-testkit";
import { expect, it } from "vitest";
import { runFolder } from "../../../test-support/example-engine.ts";
import { openMapState } from "./index.ts";

describeStateAdapter("map", { capabilities: [], open: openMapState });

it("gives state and triggers from its config", async () => {
  const { prints, record, bind, set, get } = await runFolder(new URL("..", import.meta.url));
  await prints(/State: map adapter.*Lacks: transactions/);
  const events = record("watch");
  bind("state", "watch", { scope: "users" });
  await set("users", "ada", { visits: 1 });
  expect(await get("users", "ada")).toEqual({ visits: 1 });
  await expect.poll(() => events).toMatchObject([{ event_type: "state:created", key: "ada" }]);
});
