import { once } from "node:events";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { registerWorker } from "@iii-ts/sdk";
import { BIN } from "../../test-support/engine-process.mjs";
import { reservePort } from "../../test-support/ports.ts";
import { mountSmallDisk } from "../../test-support/small-disk.ts";
import { startProxy } from "../../test-support/tcp-proxy.ts";
import { HANDLERS } from "../history/entries.ts";
import { configOf, RETRIES } from "./engine-config.mjs";
import { SERVERS } from "./servers.mjs";
import { supervised } from "./supervised.mjs";

const WORKER = fileURLToPath(new URL("worker.mjs", import.meta.url));
const FALSE_CLOCK = new URL("false-clock.mjs", import.meta.url).href;
const CLIENTS = 2;
const DISK_BYTES = 1024 ** 3;

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));

/** The parts of a deployment by role, as the targets of faults. `run.defer` is given what ends each. */
class Deployment {
  targets = {};
  #run;

  constructor(run) {
    this.#run = run;
  }

  #add(role, target) {
    this.targets[role] = [...(this.targets[role] ?? []), target].sort((a, b) => a.name.localeCompare(b.name));
    return target;
  }

  /** A link is also a `wire`, so that it can be slow while another fault cuts it. */
  async #link(role, name, port) {
    const proxy = await startProxy(port);
    this.#run.defer(proxy.close);
    for (const each of [role, "wire"]) this.#add(each, { ...proxy, name });
    return proxy.port;
  }

  async #launch(role, program, more) {
    const member = Object.assign(supervised(program, this.#run), more);
    this.#run.defer(() => member.kill());
    await member.start();
    return this.#add(role, member);
  }

  async #attach(role, name, engine) {
    return `ws://127.0.0.1:${await this.#link(role, `${name} to ${engine.name}`, engine.port)}`;
  }

  async addServer(name) {
    const server = await SERVERS[name](this.#run);
    this.#run.defer(server.stop);
    return this.#add(name, Object.assign(server, { name }));
  }

  async addEngine(name, servers) {
    const { folder, backend, timing, defer, mayInflict } = this.#run;
    const [cwd, port, httpPort] = [join(folder, name), await reservePort(), await reservePort()];
    const addresses = { file: { folder: join(cwd, "data") } };
    for (const server of servers) {
      const link = server.port && (await this.#link(`${server.name}-link`, `${name} to ${server.name}`, server.port));
      addresses[server.name] = link ? { port: link } : server;
    }
    mkdirSync(addresses.file.folder, { recursive: true });
    const disk = mayInflict("fill-disk") ? await mountSmallDisk(addresses.file.folder, DISK_BYTES) : undefined;
    if (disk) defer(disk.unmount);
    const clockFile = join(cwd, "clock");
    writeFileSync(clockFile, "0");
    const program = {
      name,
      argsOf(version) {
        const config = join(cwd, "config.yaml");
        writeFileSync(config, JSON.stringify(configOf({ backend, timing, addresses, httpPort }, version)));
        return ["--import", FALSE_CLOCK, BIN, "--config", config];
      },
      cwd,
      through: disk?.launch.through,
      env: { ...disk?.launch.env, III_PORT: String(port), CLOCK_FILE: clockFile },
      readyText: `ws://127.0.0.1:${port}`,
    };
    function setClock(aheadMs) {
      writeFileSync(`${clockFile}.new`, String(aheadMs));
      renameSync(`${clockFile}.new`, clockFile);
      engine.signal("SIGUSR2");
    }
    const engine = await this.#launch("engine", program, { port, httpPort, setClock });
    this.#add("clock", { name, setClock });
    if (disk) this.#add("disk", { name, fill: disk.leaveFree, free: () => disk.leaveFree(DISK_BYTES) });
    return engine;
  }

  /** A worker of several engines moves between them. One of its links is always idle, so no cut waits on them. */
  async addWorker(name, engines) {
    const role = engines.length === 1 ? "worker-link" : "roaming-link";
    const namesByPort = Object.fromEntries(engines.map(({ port, name }) => [port, name]));
    const urls = await Promise.all(engines.map((each) => this.#attach(role, name, each)));
    const {
      file,
      backend: { kinds },
    } = this.#run;
    const handlers = kinds.flatMap((kind) => HANDLERS[kind]);
    const settings = { file, worker: name, namesByPort, urls, kinds, handlers, retries: RETRIES };
    const program = {
      name,
      argsOf: (version) => [WORKER, JSON.stringify({ ...settings, version })],
      readyText: "Ready",
    };
    // `busy` resolves when the worker starts a handler.
    const worker = await this.#launch("worker", program, { busy: () => once(worker.stdout, "data") });
  }

  /** A command on a queue holds up its connection's enqueues, so a client has a second one for those: `aside`. */
  async addClient(name, engine) {
    const url = await this.#attach("client-link", name, engine);
    const options = { workerName: name, reconnectionConfig: { maxDelayMs: 200 }, shutdownTimeoutMs: 0, onError() {} };
    const connect = () => {
      const iii = registerWorker(url, options);
      this.#run.defer(() => iii.shutdown());
      const call = (function_id, payload, more) => iii.trigger({ function_id, payload, ...more });
      return { name, engine: engine.name, site: `http://127.0.0.1:${engine.httpPort}`, call };
    };
    return { ...connect(), aside: connect() };
  }
}

/** Starts servers, engines, workers and clients, with a proxy on the connections between them. */
export async function deploy(run) {
  const { state, queue, engines: count } = run.backend;
  const deployment = new Deployment(run);
  const servers = [];
  for (const name of new Set([state, queue])) if (name in SERVERS) servers.push(await deployment.addServer(name));
  const engines = await times(count, (index) => deployment.addEngine(`engine-${index}`, servers));
  // Each engine has a worker of its own, and one more is a replica on any of them.
  const homes = [...engines.map((engine) => [engine]), engines];
  await times(homes.length, (index) => deployment.addWorker(`worker-${index}`, homes[index]));
  const clients = await times(CLIENTS, (index) => deployment.addClient(`client-${index}`, engines[index % count]));
  return { targets: deployment.targets, clients };
}
