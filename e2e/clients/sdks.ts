import { vi } from "vitest";

// iii's clients narrate every connection. `programs.test.ts` checks what they print.
for (const level of ["debug", "info", "log", "warn", "error"]) vi.spyOn(console, level).mockImplementation(() => {});

/** Our SDK and the versions of iii's, with what sets them apart. */
export const SDKS = await Promise.all(
  [
    { name: "@iii-ts/sdk", module: import("@iii-ts/sdk"), seesMetadata: true },
    { name: "iii-sdk-0.11", module: import("iii-sdk-0.11"), hasOldDiscovery: true, ignoresUnregistrations: true },
    { name: "iii-sdk-0.19", module: import("iii-sdk-0.19") },
    { name: "iii-sdk-0.22", module: import("iii-sdk-0.22"), seesMetadata: true },
  ].map(async ({ module, ...facts }) => {
    const { registerWorker, TriggerAction, http } = await module;
    return { ...facts, hasTelemetry: facts.name.startsWith("iii-sdk"), registerWorker, TriggerAction, http };
  }),
);
