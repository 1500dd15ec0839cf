import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { reservePort } from "./ports.ts";
import { findProgram, untilPrinted } from "./programs.ts";

const server = findProgram("nats-server", "apt-get install nats-server", ["/usr/sbin"]);

export const hasNats = server !== undefined;

/** A private NATS server with JetStream, on loopback. `restart` kills it, and brings it back with its data. */
export async function startNats() {
  const port = await reservePort();
  const folder = await mkdtemp(join(tmpdir(), "iii-nats-"));
  let child;
  const signal = () => child.kill("SIGKILL");

  function start() {
    child = spawn(server, ["--addr", "127.0.0.1", "--port", String(port), "--jetstream", "--store_dir", folder]);
    process.once("exit", signal);
    return untilPrinted(child, /Server is ready/);
  }

  async function kill() {
    if (child.exitCode === null && child.signalCode === null) await Promise.all([once(child, "exit"), signal()]);
    process.off("exit", signal);
  }

  await start();
  return {
    url: `nats://127.0.0.1:${port}`,
    port,
    restart: () => kill().then(start),
    /** Ends the server and deletes its data. */
    stop: () => kill().then(() => rm(folder, { recursive: true, force: true, maxRetries: 3 })),
  };
}
