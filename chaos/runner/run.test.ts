import { test } from "vitest";
import { BACKENDS } from "./backends.mjs";
import { runChaos } from "./run.mjs";

/** As many as each backend has kinds of quick fault. */
const FAULTS = { file: 8, redis: 13, postgres: 14, rabbitmq: 15 };

for (const [backend, { isAvailable }] of Object.entries(BACKENDS)) {
  const options = { concurrent: true, skip: !isAvailable, timeout: 600_000 };
  test(`${backend} keeps its guarantees under one of each quick fault`, options, async ({ expect, signal }) => {
    const { hasPassed, report } = await runChaos({ backend, faults: FAULTS[backend], seed: "short", signal });
    expect(hasPassed, report).toBe(true);
    expect(report).toMatch(new RegExp(`^Faults: ${FAULTS[backend]} \\(([a-z-]+ 1(, |\\)))+$`, "m"));
  });
}
