import { test } from "vitest";
import { BACKENDS, FURTHER_KINDS } from "./backends.mjs";
import { BASIC_FAULTS } from "./faults.mjs";
import { runChaos } from "./run.mjs";

/** As many as each backend has basic faults. */
const FAULTS = { file: 8, redis: 13, postgres: 14, rabbitmq: 15 };
const SHORT = { seed: "short", only: BASIC_FAULTS, without: FURTHER_KINDS };

for (const [backend, faults] of Object.entries(FAULTS)) {
  const options = { concurrent: true, skip: !BACKENDS[backend].isAvailable, timeout: 600_000 };
  test(`${backend} keeps its guarantees under one of each basic fault`, options, async ({ expect, signal }) => {
    const { hasPassed, report } = await runChaos({ backend, faults, ...SHORT, signal });
    expect(hasPassed, report).toBe(true);
    expect(report).toMatch(new RegExp(`^Faults: ${faults} \\(([a-z-]+ 1(, |\\)))+$`, "m"));
  });
}
