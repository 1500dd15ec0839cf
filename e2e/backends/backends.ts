import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach } from "vitest";
import { hasPostgres, startPostgres } from "../../test-support/postgres.ts";
import { hasRabbitMq, startRabbitMq } from "../../test-support/rabbitmq.ts";
import { hasRedis, startRedis } from "../../test-support/redis.ts";
import { engineForSuite, engineForTest } from "../support/processes.ts";
import { atOnce, range, uniqueName } from "../support/steps.ts";

const STARTERS = { redis: startRedis, rabbitmq: startRabbitMq, postgres: startPostgres };

/** The length of every row as text. The size of the files would depend on when the vacuum last ran. */
const POSTGRES_ROW_BYTES = `
  SELECT coalesce(sum((xpath('//bytes/text()', query_to_xml(
    format('SELECT coalesce(sum(length(t::text)), 0) AS bytes FROM %s t', relid::regclass), false, true, ''
  )))[1]::text::bigint), 0) FROM pg_stat_user_tables`;

export const BACKENDS = {
  file: { isAvailable: true, state: "file", queue: "file", hasJobControl: true },
  redis: { isAvailable: hasRedis, state: "redis", queue: "redis", hasJobControl: true, isShared: true },
  postgres: { isAvailable: hasPostgres, state: "postgres", queue: "postgres", hasJobControl: true, isShared: true },
  "redis and rabbitmq": { isAvailable: hasRedis && hasRabbitMq, state: "redis", queue: "rabbitmq", isShared: true },
};

/** For tests that wait for a killed engine's jobs to run elsewhere. */
export const SHORT_LEASE = { lease_ms: 2000 };

/** Starts a backend's servers for the current suite. Each deployment on them has a key prefix or a schema of its own. */
export function useBackend(backend) {
  const servers = {};
  const names = [...new Set([backend.state, backend.queue])].filter((name) => name in STARTERS);
  beforeAll(() => Promise.all(names.map(async (name) => (servers[name] = await STARTERS[name]()))));
  // A test that failed during an outage must not take the later ones along.
  beforeEach(() => Promise.all(Object.values(servers).map((server) => server.start())));
  afterAll(() => Promise.all(Object.values(servers).map((server) => server.stop())));

  function configOf(prefix, { queue_configs = {}, timing = {}, shutdown_timeout_ms }) {
    const settings = {
      file: {},
      redis: { redis_url: servers.redis?.url, key_prefix: prefix, ...timing },
      postgres: { postgres_url: servers.postgres?.url, schema: prefix, ...timing },
      rabbitmq: { amqp_url: servers.rabbitmq?.url, prefix },
    };
    const adapter = (name) => ({ name, config: settings[name] });
    return {
      shutdown_timeout_ms,
      workers: [
        { name: "iii-state", config: { adapter: adapter(backend.state) } },
        { name: "iii-queue", config: { adapter: adapter(backend.queue), queue_configs } },
        { name: "iii-cron" },
        { name: "iii-workflow" },
      ],
    };
  }

  return {
    ...backend,
    servers,
    /** `count` engines of one deployment, for the current test. */
    engines(count, { nodeArgs, ...settings } = {}) {
      const config = configOf(uniqueName(), settings);
      return atOnce(count, () => engineForTest({ config, nodeArgs }));
    },
    /** `count` engines of one deployment, for the current suite. */
    suiteEngines(count, settings = {}) {
      const prefix = uniqueName();
      return range(count).map(() => engineForSuite(() => ({ config: configOf(prefix, settings) })));
    },
    /** The size of all that the server holds, or of an engine's files without their logs, which come and go. */
    async storedBytes({ folder }) {
      if (servers.postgres) return Number(await servers.postgres.sql(POSTGRES_ROW_BYTES));
      if (servers.redis) return Number(/used_memory_dataset:(\d+)/.exec(await servers.redis.cli("info", "memory"))[1]);
      const data = join(folder, "data");
      const files = readdirSync(data).filter((name) => name.endsWith(".sqlite"));
      return files.reduce((sum, name) => sum + statSync(join(data, name)).size, 0);
    },
  };
}
