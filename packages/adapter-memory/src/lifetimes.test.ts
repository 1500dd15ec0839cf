import { silentLogger, systemClock } from "@iii-ts/core";
import { expect, it } from "vitest";
import { openMemoryState } from "./index.ts";

it("ends a lifetime by the clock that it is given", async () => {
  let now = 0;
  const state = openMemoryState({ clock: { ...systemClock, now: () => now }, log: silentLogger });
  const entry = { value: "1", version: "v", expiresAt: 1000 };
  await state.transactional.commit([{ checks: [], writes: [{ scope: "s", key: "k", entry }], jobs: [] }]);
  now = 999;
  expect(await state.get("s", "k")).toBe("1");
  now = 1000;
  expect(await state.get("s", "k")).toBeUndefined();
});
