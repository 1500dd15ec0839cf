import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { registerWorker } from "@iii-ts/sdk";
import { BIN } from "../../test-support/engine-process.mjs";
import { reservePort } from "../../test-support/ports.ts";
import { startProxy } from "../../test-support/tcp-proxy.ts";
import { BROKERS, configOf, RETRIES } from "./backends.mjs";
import { supervised } from "./supervised.mjs";

const WORKER = fileURLToPath(new URL("worker.mjs", import.meta.url));
const CLIENTS = 2;

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));

/**
 * Starts brokers, engines, workers and clients, with a proxy on every connection between them. Gives them by role, as
 * the targets of faults: a worker has `busy`, which resolves when it starts a handler.
 * `run.defer` is given what ends each part.
 */
export async function deploy(backend, run) {
  const targets = { engine: [], worker: [] };
  async function link(role, name, port) {
    const proxy = await startProxy(port);
    run.defer(proxy.close);
    targets[role] = [...(targets[role] ?? []), { ...proxy, name }];
    return proxy.port;
  }
  async function launch(role, program, more) {
    const member = Object.assign(supervised(program, run), more);
    run.defer(() => member.kill());
    await member.start();
    targets[role].push(member);
    return member;
  }

  const brokers = [...new Set([backend.state, backend.queue])].filter((name) => name in BROKERS);
  for (const name of brokers) {
    const broker = await BROKERS[name]();
    run.defer(broker.stop);
    targets[name] = [{ ...broker, name }];
  }

  const engines = await times(backend.engines, async (index) => {
    const [name, port, ports] = [`engine-${index}`, await reservePort(), {}];
    for (const broker of brokers) {
      ports[broker] = await link(`${broker}-link`, `${name} to ${broker}`, targets[broker][0].port);
    }
    const cwd = join(run.folder, name);
    await mkdir(cwd);
    await writeFile(join(cwd, "config.yaml"), JSON.stringify(configOf(backend, ports)));
    const program = { name, args: [BIN], cwd, env: { III_PORT: String(port) }, readyText: `ws://127.0.0.1:${port}` };
    return launch("engine", program, { port });
  });

  async function attach(role, index) {
    const [name, engine] = [`${role}-${index}`, engines[index % engines.length]];
    const port = await link(`${role}-link`, `${name} to ${engine.name}`, engine.port);
    return { name, engine: engine.name, url: `ws://127.0.0.1:${port}` };
  }

  // One more than there are engines, so that some workers are replicas and some engines have a single one.
  await times(engines.length + 1, async (index) => {
    const { name, engine, url } = await attach("worker", index);
    const settings = JSON.stringify({ file: run.file, worker: name, engine, url, retries: RETRIES });
    const program = { name, args: [WORKER, settings], readyText: "Ready" };
    const worker = await launch("worker", program, { busy: () => once(worker.stdout, "data") });
  });

  const clients = await times(CLIENTS, async (index) => {
    const { name, engine, url } = await attach("client", index);
    const options = { workerName: name, reconnectionConfig: { maxDelayMs: 200 }, shutdownTimeoutMs: 0, onError() {} };
    const iii = registerWorker(url, options);
    run.defer(() => iii.shutdown());
    const call = (function_id, payload, more) => iii.trigger({ function_id, payload, ...more });
    return { name, engine, call };
  });

  for (const members of Object.values(targets)) members.sort((a, b) => a.name.localeCompare(b.name));
  return { targets, clients };
}
