import { connect } from "node:net";
import { deriveStateAdapter, JobPump, notApplied, outcomeUnknown } from "@iii-ts/core";
import { LEASE_MS, onMessage, send } from "./toy-server.ts";

// Shared adapters for the toy server. Each is correct unless `bug` names a fault to plant in it.

const DEADLINE_MS = 2000;
const guarantees = { survives: "process-kill", shared: true } as const;

/** One connection. A call that misses its deadline closes it, which fails the others. */
function openConnection({ address, namespace: database }, bug, onSignal = undefined) {
  const socket = connect({ ...address, noDelay: true }).on("error", () => {});
  const waiting = new Map();
  let lastId = 0;
  onMessage(socket, (message) =>
    message.signal ? onSignal(message) : waiting.get(message.id).resolve(message.result),
  );
  socket.on("close", () => {
    for (const { reject } of waiting.values()) reject(new Error("The connection closed."));
  });
  function call(failure, path, ...args) {
    const id = ++lastId;
    const timer = bug === "no deadline" ? undefined : setTimeout(() => socket.destroy(), DEADLINE_MS);
    return new Promise((resolve, reject) => {
      if (socket.destroyed) throw new Error("The connection is closed.");
      waiting.set(id, { resolve, reject });
      send(socket, { id, database, path, args });
    })
      .catch((cause) => Promise.reject(failure(`${path} failed.`, cause)))
      .finally(() => {
        clearTimeout(timer);
        waiting.delete(id);
      });
  }
  return { call, socket };
}

export function openToyState(context, bug = undefined) {
  /** Each transaction has a connection of its own, whose end rolls it back. */
  async function transact(work) {
    const { call, socket } = openConnection(context, bug);
    return work(call).finally(() => socket.destroy());
  }
  const reading =
    (path) =>
    (...args) =>
      transact((call) => call(notApplied, `state.${path}`, ...args));

  const commit = ({ checks, writes }) =>
    transact(async (call) => {
      const locked = bug === "unlocked checks" ? writes : [...checks, ...writes];
      await call(
        notApplied,
        "lock",
        locked.map(({ scope, key }) => JSON.stringify([scope, key])),
      );
      const { entries } = await call(notApplied, "state.transactional.read", checks, Infinity);
      const isHeld = checks.every(({ version }, index) => (entries[index]?.version ?? null) === version);
      await call(bug === "failed commit not applied" ? notApplied : outcomeUnknown, "commit", isHeld ? writes : []);
      return isHeld;
    });

  return deriveStateAdapter({
    guarantees,
    listGroups: reading("listGroups"),
    async destroy() {},
    transactional: {
      read: reading("transactional.read"),
      scan: reading("transactional.scan"),
      expiring: reading("transactional.expiring"),
      // The cases that run on it send one commit at a time, with no jobs.
      commit: async ([only]) => [await commit(only)],
      outbox: undefined,
    },
  });
}

export function openToyQueue(context, bug = undefined) {
  const pump = new JobPump(context.engine);
  let connection;
  function call(failure, path, ...args) {
    if (connection?.socket.destroyed !== false) {
      connection = openConnection(context, bug, ({ signal, inbox }) => pump.signals[signal](inbox));
      connection.call(notApplied, "listen").then(
        () => pump.reconnected(),
        () => {},
      );
    }
    return connection.call(failure, `jobs.${path}`, ...args);
  }
  const remote = (failure, prefix, ...names) =>
    Object.fromEntries(names.map((name) => [name, (...args) => call(failure, prefix + name, ...args)]));

  async function exchange(inbox, request) {
    const renew = bug === "no extension" ? [] : request.renew;
    const path = bug === "one lease token" ? "exchangeByJobId" : "exchange";
    return call(outcomeUnknown, path, inbox, { ...request, renew });
  }

  return pump.adapt({
    guarantees,
    heartbeatMs: LEASE_MS / 5,
    exchange,
    ...remote(bug === "failed commit not applied" ? notApplied : outcomeUnknown, "", "enqueue"),
    ...remote(outcomeUnknown, "", "attach", "detach", "unsubscribe"),
    deadLetters: remote(notApplied, "deadLetters.", "list"),
    inspect: remote(notApplied, "inspect.", "stats"),
    control: remote(notApplied, "control.", "get"),
    destroy: async () => void connection?.socket.destroy(),
  });
}
