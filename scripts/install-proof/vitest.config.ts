import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    root: import.meta.dirname,
    globalSetup: "setup.mjs",
    // Long enough to compile SQLite on a busy machine.
    testTimeout: 900_000,
    hookTimeout: 900_000,
    expect: { poll: { timeout: 30_000 } },
    maxWorkers: 2,
    reporters: "verbose",
  },
});
