import { readdirSync } from "node:fs";
import { join } from "node:path";
import "@iii-ts/adapter-file";
import { expect, test } from "vitest";
import { run } from "../../test-support/in-process.ts";
import { iii, project } from "../../test-support/project.ts";
import "../../test-support/served-engine.ts";

test("a valid config passes with its notes, and nothing is opened", async () => {
  const cwd = project({ "a.yaml": "workers: [{ name: iii-state }, { name: iii-telemetry }]" });
  expect(await run(["config", "check", join(cwd, "a.yaml")])).toEqual({
    code: 0,
    stdout: expect.stringContaining("a.yaml is valid"),
    stderr: expect.stringMatching(/^Note: Skipped.*iii-telemetry/),
  });
  expect(readdirSync(cwd)).toEqual(["a.yaml"]);
});

test("a fault is located, also in JSON", async () => {
  const cwd = project({ "a.yaml": "workers:\n  - name: iii-state\n    config:\n      scope: [a]\n" });
  const { code, stdout } = await run(["config", "check", "--config", join(cwd, "a.yaml"), "--json"]);
  expect([code, JSON.parse(stdout)]).toMatchObject([
    1,
    { valid: false, error: expect.stringMatching(/a\.yaml:4: .*Unknown key/) },
  ]);
});

test("iii's poll_interval_ms under a queue is skipped", async () => {
  const cwd = project({
    "a.yaml": "workers: [{ name: iii-queue, config: { queue_configs: { q: { poll_interval_ms: 5 } } } }]",
  });
  expect(await run(["config", "check", join(cwd, "a.yaml")])).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/Skipped.*poll_interval_ms/),
  });
});

test("all of a file's faults are reported at once, each once and at its own line", async () => {
  const text = `shutdown_timeout: 5
workers:
  - name: iii-stat
  - name: iii-state
    config:
      offline_retention: 1M
      adapter: { name: file, config: { file_pth: x } }
  - name: iii-queue
    config:
      queue_configs:
        a: { max_retrys: 5, backoff_ms: soon }
        b: { type: fifoo, message_group_field: id }
        c:
          concurrency: \${III_TEST_UNSET}
          timeout_ms: 1
          timeout_ms: 2
  - nam: iii-cron
`;
  const { code, stderr } = await run(["config", "check", join(project({ "a.yaml": text }), "a.yaml")]);
  expect([code, ...Array.from(stderr.matchAll(/a\.yaml:(\d+: \S+):/g), ([, place]) => place)]).toEqual([
    1,
    "1: shutdown_timeout",
    "3: workers[0].name",
    "6: workers[1].config.offline_retention",
    "7: workers[1].config.adapter.config.file_pth",
    "11: workers[2].config.queue_configs.a.max_retrys",
    "11: workers[2].config.queue_configs.a.backoff_ms",
    "12: workers[2].config.queue_configs.b.type",
    "14: concurrency",
    "16: timeout_ms",
    "17: workers[3].nam",
  ]);
});

test("no file is not a pass", async () => {
  expect((await iii(["config", "check"]).ended).code).toBe(3);
  expect((await run(["config", "check", join(project(), "a.yaml")])).code).toBe(3);
});
