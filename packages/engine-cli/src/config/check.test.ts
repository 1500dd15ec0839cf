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

test("no file is not a pass", async () => {
  expect((await iii(["config", "check"]).ended).code).toBe(3);
  expect((await run(["config", "check", join(project(), "a.yaml")])).code).toBe(3);
});
