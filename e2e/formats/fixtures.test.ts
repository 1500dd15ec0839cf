import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { BIN } from "../../test-support/engine-process.mjs";
import { connect } from "../support/clients.ts";
import { engineForTest, nodeForTest } from "../support/processes.ts";
import * as checks from "./checks.ts";
import { configFor } from "./contents.ts";
import { DEPLOYMENTS, readFixture, startBackends } from "./fixtures.ts";
import { loadFiles } from "./stores/files.ts";
import { loadRabbitMq } from "./stores/rabbitmq.ts";
import { loadRedis } from "./stores/redis.ts";

async function engineOn(name, { files, backup, redis, rabbitmq }) {
  const backends = await startBackends(backup ? "file" : name);
  onTestFinished(backends.stop);
  if (redis) await loadRedis(backends.redis, redis);
  if (rabbitmq) await loadRabbitMq(backends.rabbitmq, rabbitmq);
  async function prepare(folder) {
    if (files) await loadFiles(join(folder, "data"), files);
    if (!backup) return;
    await loadFiles(join(folder, "backup"), backup);
    expect(await nodeForTest([BIN, "restore", "backup"], { cwd: folder }).ended).toMatchObject({ code: 0 });
  }
  return engineForTest({ config: configFor(backends), prepare });
}

for (const [name, isAvailable] of Object.entries({ ...DEPLOYMENTS, backup: true })) {
  test.runIf(isAvailable)(
    `the ${name} data of format 1 is all there, and runs once and in order`,
    async () => {
      const fixture = await readFixture(name);
      const client = connect(await engineOn(name, fixture));
      client.record("is::even", (payload) => (payload.new_value ?? payload).n % 2 === 0);
      await checks.state(client, fixture.notes);
      const parts = [checks.stateTriggers, checks.schedules, checks.topics, checks.queues, checks.deadLetters];
      if (!fixture.rabbitmq) parts.push(checks.controlledQueues);
      await Promise.all(parts.map((check) => check(client, fixture.notes)));
    },
    120_000,
  );
}
