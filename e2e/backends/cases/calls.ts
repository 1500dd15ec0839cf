import { expect, test } from "vitest";
import { connect } from "../../support/clients.ts";
import { atOnce, range } from "../../support/steps.ts";

export function crossingCallCases(backend) {
  test("a worker stays callable from a third engine through restarts, and a kill fails only what ran", async () => {
    const [third, first, second] = await backend.engines(3);
    const [caller, worker] = [connect(third), connect({ url: [first.url, second.url] })];
    const seen = worker.record("note", (n) => n);
    const hanging = worker.record("hang", () => new Promise(() => {}));
    await worker.registered();
    let [made, isOver] = [0, false];
    const load = atOnce(8, async () => {
      while (!isOver) {
        const n = made++;
        expect(await caller.call("note", n)).toBe(n);
      }
    });
    for (const engine of [first, second]) {
      const before = made;
      await expect.poll(() => made).toBeGreaterThan(before + 100);
      await engine.restart();
    }
    isOver = true;
    await load;
    expect(seen.toSorted((a, b) => a - b)).toEqual(range(made));

    const running = caller.call("hang", "running").catch((error) => error);
    await expect.poll(() => hanging).toHaveLength(1);
    await first.kill();
    expect(await running).toMatchObject({ code: "invocation_stopped", reason: "OUTCOME_UNKNOWN" });
    expect(await caller.call("note", -1)).toBe(-1);
    expect(hanging).toEqual(["running"]);
  });
}
