import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { reservePort } from "./ports.ts";
import { findProgram, untilPrinted } from "./programs.ts";

const REMEDY = "apt-get install redis-server";
const server = findProgram("redis-server", REMEDY);

export const hasRedis = server !== undefined;

/** Runs `redis-cli` against loopback, and gives what it printed. */
export async function redisCli(...args) {
  const { stdout } = await promisify(execFile)("redis-cli", ["-h", "127.0.0.1", ...args.map(String)]);
  return stdout.trim();
}

/**
 * A private Redis on loopback that syncs every write. `config` holds lines of redis.conf, which override the
 * defaults, or is a function that makes them from the port. `kill` is SIGKILL; `start` brings it back with its data.
 */
export async function startRedis({ config = [], sentinel = false, env = {} } = {}) {
  const port = await reservePort();
  const folder = await mkdtemp(join(tmpdir(), "iii-redis-"));
  const file = join(folder, "redis.conf");
  const storage = sentinel ? [] : ['save ""', "appendonly yes", "appendfsync always"];
  const own = typeof config === "function" ? config(port) : config;
  await writeFile(file, ["bind 127.0.0.1", `port ${port}`, `dir "${folder}"`, ...storage, ...own, ""].join("\n"));

  let child;
  const signal = () => child?.kill("SIGKILL");
  const redis = {
    url: `redis://127.0.0.1:${port}`,
    port,
    cli: (...args) => redisCli("-p", port, ...args),
    async start() {
      if (child) return;
      child = spawn(server, sentinel ? [file, "--sentinel"] : [file], {
        env: { ...process.env, ...env },
        stdio: ["ignore", "pipe", "pipe"],
      });
      process.once("exit", signal);
      await untilPrinted(child, /ready to accept connections|sentinel id is/i);
    },
    async kill() {
      if (!child) return;
      const isRunning = child.exitCode === null && child.signalCode === null;
      if (isRunning) await Promise.all([once(child, "exit"), signal()]);
      process.off("exit", signal);
      child = undefined;
    },
    /** Freezes the process, with its connections open, until `resume`. */
    pause: () => child.kill("SIGSTOP"),
    resume: () => child.kill("SIGCONT"),
    /** Ends the server and deletes its data. */
    async stop() {
      await redis.kill();
      await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
  await redis.start();
  return redis;
}
