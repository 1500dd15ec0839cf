import { describe, expect, it } from "vitest";
import {
  type Capability,
  capabilitiesOfQueue,
  capabilitiesOfState,
  FULL_QUEUE,
  ONLY_FOR_QUEUES,
} from "./capabilities.ts";
import { runCase, type Suite, unmetNeeds } from "./case.ts";
import { DEFAULT_PATIENCE_MS, type Harness, type QueueHarness, type StateHarness } from "./harness.ts";
import { queueSuite } from "./queue/suite.ts";
import { outboxHarness } from "./state/outbox-harness.ts";
import { stateSuite } from "./state/suite.ts";
import type { AnyAdapter } from "./trial.ts";

interface Subject<Adapter> {
  harness: Harness<Adapter>;
  declared: readonly Capability[] | undefined;
  /** Opens the adapter to see what it has. `undefined` means that it does not exist, as an outbox may not. */
  find(): Promise<Capability[] | undefined>;
}

/** Registers a test for each promise of `QueueAdapter` that applies to the adapter. */
export function describeQueueAdapter(name: string, harness: QueueHarness): void {
  describe(`${name} queue adapter`, () => {
    register(queueSuite, { harness, declared: harness.capabilities, find: lookOnce(harness, capabilitiesOfQueue) });
  });
}

/** Registers a test for each promise of `StateAdapter` that applies, and runs the queue cases on its outbox. */
export function describeStateAdapter(name: string, harness: StateHarness): void {
  const { capabilities: declared } = harness;
  describe(`${name} state adapter`, () => {
    register(stateSuite, { harness, declared, find: lookOnce(harness, capabilitiesOfState) });
    if (declared && !declared.includes("transactional")) return;
    describe("outbox", () => {
      register(queueSuite, {
        harness: outboxHarness(harness),
        declared: ofOutbox(
          harness.outbox ??
            (declared && [...FULL_QUEUE, ...declared.filter((it) => it === "durable" || it === "shared")]),
        ),
        find: lookOnce(harness, ({ transactional }) =>
          ofOutbox(transactional && capabilitiesOfQueue(transactional.outbox)),
        ),
      });
    });
  });
}

function ofOutbox(all: readonly Capability[] | undefined): Capability[] | undefined {
  return all?.filter((each) => !ONLY_FOR_QUEUES.includes(each));
}

function lookOnce<Adapter extends AnyAdapter, Seen>(
  harness: Harness<Adapter>,
  look: (adapter: Adapter) => Seen,
): () => Promise<Seen> {
  let seen: Promise<Seen> | undefined;
  async function open(): Promise<Seen> {
    const looks: Seen[] = [];
    await runCase({ needs: [], run: async (adapter) => void looks.push(look(adapter)) }, harness);
    return looks[0] as Seen;
  }
  return () => (seen ??= open());
}

function register<Adapter extends AnyAdapter>(suite: Suite<Adapter>, subject: Subject<Adapter>): void {
  const { harness, declared, find } = subject;
  const timeout = 3 * (harness.patienceMs ?? DEFAULT_PATIENCE_MS);
  if (declared) {
    it("has exactly the capabilities that its harness declares", { concurrent: false, timeout }, async () => {
      const found = (await find()) ?? [];
      expect({
        declaredButMissing: declared.filter((each) => !found.includes(each)),
        presentButNotDeclared: found.filter((each) => !declared.includes(each)),
      }).toEqual({ declaredButMissing: [], presentButNotDeclared: [] });
    });
  }
  for (const [topic, cases] of Object.entries(suite)) {
    const possible = cases.filter((each) => {
      const capabilities = declared ?? each.needs.filter((need) => need !== "address" && need !== "disconnect");
      return unmetNeeds(each, harness, capabilities).length === 0;
    });
    if (possible.length === 0) continue;
    describe(topic, () => {
      for (const each of possible) {
        // A case with proxies of its own disturbs no other, and mostly waits. `disconnect` reaches every adapter.
        it(each.name, { concurrent: each.needs.includes("address"), timeout }, async ({ skip }) => {
          const capabilities = declared ?? (await find()) ?? skip("the adapter has no transactional part");
          const unmet = unmetNeeds(each, harness, capabilities);
          if (unmet.length > 0) skip(`the adapter lacks: ${unmet.join(", ")}`);
          await runCase(each, harness);
        });
      }
    });
  }
}
