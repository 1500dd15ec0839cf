import { expect, test } from "vitest";
import { httpGet, scrape } from "../../../test-support/scrape.ts";
import { connect } from "../../support/clients.ts";
import { fail } from "../../support/steps.ts";

export function metricsCases(backend) {
  test("probes and metrics tell of a trigger, its jobs and their backends", async () => {
    const [engine] = await backend.engines(1, {
      queue_configs: { mail: { max_retries: 2, backoff_ms: 10 }, idle: {} },
    });
    const { set, enqueue, listen, record } = connect(engine);
    record("send", () => fail("No server"));
    listen("state", "changed", { scope: "s" }, () => enqueue("mail", "send", {}));
    await Promise.all([set("s", "k", 1), enqueue("idle", "absent", {})]);

    await expect
      .poll(() => scrape(engine.url))
      .toMatchObject({
        'iii_attempts_total{kind="queue",queue="mail",outcome="retry"}': 1,
        'iii_attempts_total{kind="queue",queue="mail",outcome="dead"}': 1,
        'iii_dead_letters{kind="queue",queue="mail"}': 1,
        'iii_queue_depth{kind="queue",queue="idle",status="waiting"}': 1,
        'iii_trigger_lag_seconds_count{kind="state"}': 1,
        [`iii_backend_up{backend="queue",adapter="${backend.queue}"}`]: 1,
        iii_relay_depth: 0,
      });
    const metrics = await scrape(engine.url);
    for (const kind of ["state", "queue"]) {
      expect(metrics[`iii_commit_seconds_sum{backend="${kind}",adapter="${backend[kind]}"}`]).toBeGreaterThan(0);
    }
    if (backend.hasJobControl) {
      expect(metrics['iii_oldest_job_age_seconds{kind="queue",queue="idle"}']).toBeGreaterThan(0);
    }
    expect((await httpGet(engine.url, "/readyz")).status).toBe(200);
  });
}
