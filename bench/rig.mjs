import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { startEngine } from "../test-support/engine-process.mjs";
import { reservePort } from "../test-support/ports.ts";
import { startPostgres } from "../test-support/postgres.ts";
import { startRabbitMq } from "../test-support/rabbitmq.ts";
import { startRedis } from "../test-support/redis.ts";
import { startCluster } from "../test-support/redis-deployments.ts";
import { cpuByRole } from "./cpu.mjs";
import { CONCURRENCY } from "./processes/workload.mjs";
import { slowDiskVariables } from "./slow-disk.mjs";

const QUEUES = {
  standard: { concurrency: CONCURRENCY },
  fifo: { concurrency: CONCURRENCY, type: "fifo", message_group_field: "group" },
};

/** The servers and processes of one measurement, which all end together. */
export class Rig {
  #stops = [];
  #redisServers = [];
  #postgres;
  #roles = new Map();
  /** For the processes that store data. */
  #env = {};

  static async run(measure) {
    const rig = new Rig();
    try {
      return await measure(rig);
    } finally {
      for (const stop of rig.#stops.toReversed()) await stop();
    }
  }

  /** Adds 2 ms to each sync of the engines and servers that start from now on. */
  slowDisk() {
    this.#env = slowDiskVariables();
    return this;
  }

  /** The CPU microseconds that the senders, engines, workers and servers have used so far. */
  cpu = () => cpuByRole(this.#roles);

  /** Gives a function that calls the role's methods, one at a time. */
  async process(module, role, options) {
    const child = fork(new URL("processes/host.mjs", import.meta.url), [module, role, JSON.stringify(options)], {
      execArgv: [],
    });
    this.#roles.set(child.pid, role);
    const exit = once(child, "exit");
    const reply = async () => {
      const [message] = await Promise.race([once(child, "message"), exit.then(() => [])]);
      if (message === undefined) throw new Error(`The ${module} ${role} ended early.`);
      return message;
    };
    this.#stops.push(() => child.kill("SIGKILL") && exit);
    await reply();
    return (method, ...args) => child.send({ method, args }) && reply();
  }

  /** A sender, and unless `work` needs none, its worker. */
  async pair(module, options) {
    const worker = options.work === "set" ? undefined : await this.process(module, "worker", options);
    return { worker, sender: await this.process(module, "sender", options) };
  }

  async redis() {
    const redis = await this.#own(startRedis({ env: this.#env }));
    this.#redisServers.push(redis);
    return redis;
  }

  /** Waits out the rewrite of its log that a fill sets off in Redis, which takes a core for seconds. */
  async quiet() {
    for (const redis of this.#redisServers) {
      while ((await redis.cli("info", "persistence")).includes("aof_rewrite_in_progress:1")) await sleep(100);
    }
  }

  cluster = () => this.#own(startCluster());

  rabbitmq = () => this.#own(startRabbitMq());

  async postgres() {
    this.#postgres = await this.#own(startPostgres({ env: this.#env }));
    return this.#postgres;
  }

  /** Keeps a transaction open beside the work, as a long report does. Postgres can then remove no dead row. */
  async holdTransaction() {
    if (!this.#postgres) throw new Error("--hold-transaction is for systems on Postgres. Choose them with --only.");
    const client = new pg.Client(this.#postgres.url);
    await client.connect();
    this.#stops.push(() => client.end());
    await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT pg_current_xact_id()");
  }

  /** Starts the backend's server. Whatever `backend` does not store is on the file adapter. */
  async config(backend) {
    const setting = backend === "postgres" ? "postgres_url" : "url";
    const adapter = backend === "file" ? "file" : { name: backend, config: { [setting]: (await this[backend]()).url } };
    const workers = [
      { name: "iii-state", config: { adapter: backend === "rabbitmq" ? "file" : adapter } },
      { name: "iii-queue", config: { adapter, queue_configs: QUEUES } },
    ];
    return { workers };
  }

  async engine(backend) {
    return this.engineWith(await this.config(backend));
  }

  /** The real CLI. */
  async engineWith(config) {
    const nodeArgs = process.env.BENCH_PROFILE ? ["--cpu-prof", `--cpu-prof-dir=${process.env.BENCH_PROFILE}`] : [];
    const engine = await this.#own(startEngine({ config, port: await reservePort(), nodeArgs, env: this.#env }));
    this.#roles.set(engine.run.child.pid, "engine");
    if (nodeArgs.length > 0) this.#stops.push(engine.terminate);
    return engine;
  }

  async #own(starting) {
    const server = await starting;
    this.#stops.push(server.stop);
    return server;
  }
}
