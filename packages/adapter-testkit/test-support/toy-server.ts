import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { deserialize, serialize } from "node:v8";
import { openMemoryState } from "@iii-ts/adapter-memory";
import { silentLogger, systemClock } from "@iii-ts/core";
import { deriveJobStore } from "@iii-ts/core/adapter";
import { memoryTables } from "@iii-ts/queue-rules";

export const LEASE_MS = 1500;

export const send = (socket, message) => socket.write(`${serialize(message).toString("base64")}\n`);

export function onMessage(socket, listener) {
  const lines = createInterface({ input: socket }).on("error", () => {});
  lines.on("line", (line) => listener(deserialize(Buffer.from(line, "base64"))));
}

/** Keys with locks that last for a transaction, as an SQL server has them, and a job store. */
function createDatabase() {
  const listeners = new Set();
  const tell = (signal) => (inbox) => {
    for (const socket of listeners) send(socket, { signal, inbox });
  };
  const tables = memoryTables(systemClock, { ready: tell("ready"), revoked: tell("revoked") });
  const jobs = deriveJobStore({
    guarantees: { survives: "process-kill", shared: true },
    leaseMs: LEASE_MS,
    transact: async (_access, work) => work(tables),
    async destroy() {},
  });
  const state = openMemoryState({ clock: systemClock, log: silentLogger });
  const locks = new Map();

  /** As a store does whose token is the job's id, and so names whichever run is the latest. */
  const latestLeases = new Map();
  async function exchangeByJobId(inbox, { settle, renew, ...rest }) {
    const reply = await jobs.exchange(inbox, {
      ...rest,
      settle: settle.map(({ lease, outcome }) => ({ lease: latestLeases.get(lease), outcome })),
      renew: renew.map((id) => latestLeases.get(id)),
    });
    for (const { job, lease } of reply.claims) latestLeases.set(job.id, lease);
    return { ...reply, claims: reply.claims.map(({ job }) => ({ job, lease: job.id })) };
  }

  function methodsFor(socket) {
    const unlocks = [];
    const unlock = () => unlocks.splice(0).forEach((each) => void each());
    socket.on("close", () => {
      listeners.delete(socket);
      unlock();
    });
    return {
      jobs: { ...jobs, exchangeByJobId },
      state,
      listen: () => void listeners.add(socket),
      async lock(names) {
        for (const name of [...new Set(names)].sort()) {
          const earlier = locks.get(name);
          locks.set(name, new Promise((resolve) => unlocks.push(resolve)));
          await earlier;
        }
        if (socket.destroyed) unlock();
      },
      commit: (writes) => state.transactional.commit([{ checks: [], writes, jobs: [] }]).finally(unlock),
    };
  }
  return { methodsFor, destroy: () => state.destroy() };
}

/** A small database server on loopback, with a database for each name. A request calls a method by its path. */
export async function startToyServer() {
  const databases = new Map();
  const sockets = new Set();
  const server = createServer({ noDelay: true }, (socket) => {
    let methods;
    sockets.add(socket.on("error", () => {}));
    onMessage(socket, async ({ id, database, path, args }) => {
      if (!databases.has(database)) databases.set(database, createDatabase());
      methods ??= databases.get(database).methodsFor(socket);
      const method = path.split(".").reduce((owner, name) => owner[name], methods);
      send(socket, { id, result: await method(...args) });
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    address: { host: "127.0.0.1", port: server.address().port },
    async stop() {
      for (const socket of sockets) socket.destroy();
      await Promise.all([once(server.close(), "close"), ...[...databases.values()].map((each) => each.destroy())]);
    },
  };
}
