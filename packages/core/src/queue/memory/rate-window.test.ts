import { expect, test } from "vitest";
import { RateWindow } from "./rate-window.ts";

test("a delivery that lies in the future counts from now", () => {
  const window = new RateWindow();
  const limit = { max: 1, perMs: 100 };
  window.record(86_400_000);
  expect([window.room(limit, 0), window.opensAt(limit), window.room(limit, 100)]).toEqual([0, 100, 1]);
});
