import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { startNode } from "./node-process.mjs";

export const BIN = fileURLToPath(new URL("../packages/engine-cli/bin.js", import.meta.url));

/** Gives the URL and the port of a process that runs `BIN`, once it listens on loopback. */
export async function addressOf(run) {
  const [url, port] = await run.prints(/ws:\/\/127\.0\.0\.1:(\d+)(?=\D)/);
  return { url, port: Number(port) };
}

/**
 * The built engine, in a temporary folder of its own. `config` is the content of its config file: text, or an object.
 * After `kill` or `terminate`, `start` brings it back with its data and its port: pass one from `reservePort` for that.
 * `bin` is another build to run, and `prepare` fills the folder before the first start.
 */
export async function startEngine({
  config = {},
  port = 0,
  env = {},
  nodeArgs = [],
  through,
  bin = BIN,
  prepare,
} = {}) {
  const folder = await mkdtemp(join(tmpdir(), "iii-engine-"));
  await writeFile(join(folder, "config.yaml"), typeof config === "string" ? config : JSON.stringify(config));
  const engine = {
    folder,
    port,
    url: undefined,
    /** Set it before a restart to upgrade, or to roll back. */
    bin,
    /** The latest process, as `startNode` gives it. */
    run: undefined,
    async start() {
      engine.run = startNode([...nodeArgs, engine.bin], {
        cwd: folder,
        through,
        env: { ...env, III_PORT: String(engine.port) },
      });
      Object.assign(engine, await addressOf(engine.run));
    },
    kill: () => engine.run.end("SIGKILL"),
    terminate: () => engine.run.end("SIGTERM"),
    async restart(signal = "SIGTERM") {
      await engine.run.end(signal);
      await engine.start();
    },
    /** Freezes the process, with its connections open, until `resume`. */
    pause: () => engine.run.child.kill("SIGSTOP"),
    resume: () => engine.run.child.kill("SIGCONT"),
    /** Ends the engine and deletes its folder. */
    async stop() {
      await engine.kill();
      await rm(folder, { recursive: true, force: true });
    },
  };
  try {
    await prepare?.(folder);
    await engine.start();
  } catch (error) {
    await engine.stop();
    throw error;
  }
  return engine;
}
