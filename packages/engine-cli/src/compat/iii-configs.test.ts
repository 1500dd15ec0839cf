import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { silentLogger } from "@iii-ts/core";
import { expect, test } from "vitest";
import { project } from "../../test-support/project.ts";
import { loadConfig } from "../config/load.ts";

const folder = fileURLToPath(new URL("iii-configs", import.meta.url));
/** A plan opens no backend, so these are never used. */
const env = { REDIS_URL: "redis://127.0.0.1:1", AMQP_URL: "amqp://127.0.0.1:1" };

async function adaptersOf(cwd, config) {
  const engine = await (await loadConfig({ config }, { cwd, env, log: silentLogger })).plan();
  return engine.plannedBackends.map(({ kind, selection }) => `${kind} on ${selection.name}`);
}

test("configs of each of iii's generations are taken as they are", async () => {
  const found = {};
  for (const name of readdirSync(folder)) found[name] = await adaptersOf(folder, name);
  expect(found).toEqual({
    "before-0.6.yaml": ["queue on redis", "state on redis"],
    "classes.yaml": ["state on file", "queue on file", "state on file"],
    "every-key.yaml": ["state on memory", "queue on memory", "state on file"],
    "rabbitmq.yaml": ["queue on rabbitmq"],
    "redis.yaml": ["state on file", "queue on redis", "state on redis"],
    "standalone.yaml": ["state on file", "queue on file"],
    "tutorial.yaml": ["state on file", "queue on memory"],
  });
});

test("RBAC is refused, since ignoring it would let everyone in", async () => {
  const cwd = project({ "config.yaml": "workers: [{ name: iii-worker-manager, config: { rbac: {} } }]" });
  await expect(adaptersOf(cwd, "config.yaml")).rejects.toThrow(/config\.yaml:1: .*rbac/);
});
