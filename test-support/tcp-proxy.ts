import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/** One direction of a network, which all connections share. */
function createWire() {
  let freeAt = 0;
  const wire = {
    delayMs: 0,
    bytesPerSecond: Infinity,
    /** Gives a function that runs each `arrive`, in order, once `size` bytes from `source` would have crossed. */
    from(source) {
      let [last, underWay] = [Promise.resolve(), 0];
      return (size, arrive) => {
        if (underWay === 0 && wire.delayMs === 0 && wire.bytesPerSecond === Infinity) return arrive();
        const now = performance.now();
        freeAt = Math.max(freeAt, now) + (size / wire.bytesPerSecond) * 1000;
        if (freeAt - now >= 1) {
          source.pause();
          setTimeout(() => source.resume(), freeAt - now);
        }
        underWay++;
        last = Promise.all([last, sleep(freeAt - now + wire.delayMs)]).then(() => {
          underWay--;
          arrive();
        });
      };
    },
  };
  return wire;
}

/** Stands between clients and a loopback server, to slow or break their connections in chosen ways. */
export async function startProxy(targetPort) {
  const links = new Set();
  const [outward, back] = [createWire(), createWire()];
  let cutsReplyTo;
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ port: targetPort, host: "127.0.0.1", noDelay: true });
    const link = { client, upstream, isFrozen: false, losesReply: false };
    const end = () => {
      if (link.isFrozen) return;
      links.delete(link);
      client.end();
      upstream.end();
    };
    links.add(link);
    const [send, answer] = [outward.from(client), back.from(upstream)];
    for (const event of ["error", "close"]) {
      client.on(event, () => send(0, end));
      upstream.on(event, () => answer(0, end));
    }
    client.on("data", (bytes) => {
      if (link.isFrozen) return;
      if (cutsReplyTo?.(bytes)) [cutsReplyTo, link.losesReply] = [undefined, true];
      send(bytes.length, () => upstream.write(bytes));
    });
    upstream.on("data", (bytes) => {
      if (link.losesReply) reset(link);
      else if (!link.isFrozen) answer(bytes.length, () => client.write(bytes));
    });
  });
  const reset = (link) => {
    links.delete(link);
    if (!link.client.destroyed) link.client.resetAndDestroy();
    link.upstream.destroy();
  };
  const cut = () => {
    for (const link of links) reset(link);
  };
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: server.address().port,
    /** From now on, each direction takes `delayMs` and carries at most `bytesPerSecond`. `shape()` lifts both. */
    shape({ delayMs = 0, bytesPerSecond = Infinity } = {}) {
      for (const wire of [outward, back]) Object.assign(wire, { delayMs, bytesPerSecond });
    },
    /** Resets every open connection. */
    cut,
    /** Lets the next request that `matches` reach the server, then resets its connection in place of the reply. */
    cutReply(matches = () => true) {
      cutsReplyTo = matches;
    },
    /** Leaves the open connections half-open: nothing passes, not even a close. New ones work. */
    freeze() {
      for (const link of links) link.isFrozen = true;
    },
    /** Resets the clients' ends only, so that the server does not notice. Gives the function that ends the rest. */
    strand() {
      const stranded = [...links];
      for (const link of stranded) {
        link.isFrozen = true;
        link.client.resetAndDestroy();
      }
      return () => stranded.forEach(reset);
    },
    async close() {
      cut();
      await once(server.close(), "close");
    },
  };
}
