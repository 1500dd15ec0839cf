import type { QueueAdapter, StateAdapter } from "@iii-ts/core";
import { describe, it } from "vitest";
import { runCase, type Suite } from "./case.ts";
import { DEFAULT_PATIENCE_MS, type Harness } from "./harness.ts";
import { queueSuite } from "./queue/suite.ts";
import { outboxHarness } from "./state/outbox-harness.ts";
import { stateSuite } from "./state/suite.ts";
import type { AnyAdapter } from "./trial.ts";

/** Declares a test for each promise of `QueueAdapter`. Those about a part that the adapter lacks are skipped. */
export function describeQueueAdapter(name: string, harness: Harness<QueueAdapter>): void {
  describe(`${name} queue adapter`, () => declare(queueSuite, harness));
}

/** Declares a test for each promise of `StateAdapter`, and runs the queue cases on its outbox. */
export function describeStateAdapter(name: string, harness: Harness<StateAdapter>): void {
  describe(`${name} state adapter`, () => {
    declare(stateSuite, harness);
    describe("outbox", () => declare(queueSuite, outboxHarness(harness)));
  });
}

function declare<Adapter extends AnyAdapter>(suite: Suite<Adapter>, harness: Harness<Adapter>): void {
  // One at a time, because `disconnect` reaches every open adapter.
  const options = { concurrent: false, timeout: 3 * (harness.patienceMs ?? DEFAULT_PATIENCE_MS) };
  for (const [topic, cases] of Object.entries(suite)) {
    describe(topic, () => {
      for (const each of cases) {
        it(each.name, options, async ({ skip }) => {
          const { skipped } = await runCase(each, harness);
          if (skipped) skip(skipped);
        });
      }
    });
  }
}
