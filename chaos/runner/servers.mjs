import { existsSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startPostgres } from "../../test-support/postgres.ts";
import { startRabbitMq } from "../../test-support/rabbitmq.ts";
import { startRedis } from "../../test-support/redis.ts";
import { until } from "../../test-support/redis-deployments.ts";
import { startFailingCluster, startFailingSentinel } from "./failover.mjs";

/** Debian's libfaketime. It cannot be loaded into Redis, whose allocator reads the clock before it is ready. */
export const fakeTime = readdirSync("/usr/lib")
  .map((folder) => join("/usr/lib", folder, "faketime/libfaketime.so.1"))
  .find(existsSync);

/** The variables that give a server a clock of its own, which it reads once a second. */
function falseClock(run) {
  const file = join(tmpdir(), `iii-chaos-clock-${process.pid}`);
  function setClock(aheadMs) {
    writeFileSync(`${file}.new`, `${aheadMs < 0 ? "" : "+"}${aheadMs / 1000}`);
    renameSync(`${file}.new`, file);
  }
  setClock(0);
  run.defer(() => rmSync(file));
  const env = { FAKETIME_TIMESTAMP_FILE: file, FAKETIME_CACHE_DURATION: "1", FAKETIME_DONT_FAKE_MONOTONIC: "1" };
  return { setClock, env: { ...env, LD_PRELOAD: fakeTime } };
}

async function postgres(run) {
  const { setClock, env } = run.mayInflict("step-postgres-clock") ? falseClock(run) : {};
  const server = await startPostgres({ env });
  const ask = (query) => server.sql(query).catch(() => "");
  const reconfigure = (change) => server.sql(`ALTER SYSTEM ${change}`, "SELECT pg_reload_conf()");
  const checkpointer = () => ask("SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'");
  return Object.assign(server, {
    setClock,
    // Hosted servers do this when their disk is full.
    fill: () => reconfigure("SET default_transaction_read_only = on"),
    free: () => reconfigure("RESET default_transaction_read_only"),
    dropConnections: () => server.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'app'"),
    /** When one of its processes dies, the server ends the others and recovers from its log. */
    async crash() {
      const pid = await checkpointer();
      if (!pid) throw new Error("PostgreSQL has no checkpointer to kill.");
      process.kill(Number(pid), "SIGKILL");
      await until(async () => !["", pid].includes(await checkpointer()));
    },
  });
}

async function redis() {
  const server = await startRedis();
  const limit = (bytes) => server.cli("config", "set", "maxmemory", bytes);
  return { ...server, fill: () => limit(1), free: () => limit(0) };
}

async function rabbitmq() {
  const server = await startRabbitMq();
  const limit = (share) => server.ctl("set_vm_memory_high_watermark", share);
  return { ...server, fill: () => limit("0"), free: () => limit("0.4") };
}

/** Each starts a private server, with the controls that its faults need. One with a `port` can stand behind a proxy. */
export const SERVERS = { redis, postgres, rabbitmq, sentinel: startFailingSentinel, cluster: startFailingCluster };
