import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export interface Address {
  host: string;
  port: number;
}

export interface TcpProxy extends Address {
  /** From now on, each direction takes `delayMs` and carries at most `bytesPerSecond`. `shape()` lifts both. */
  shape(limits?: { delayMs?: number; bytesPerSecond?: number }): void;
  /** Resets every open connection. */
  cut(): void;
  /** Lets the next request that `matches` reach the server, then resets its connection in place of the reply. */
  cutReply(matches?: (request: Buffer) => boolean): void;
  /** Leaves the open connections half-open: nothing passes, not even a close. New ones work. */
  freeze(): void;
  /** Holds back all traffic, that of new connections too. Gives the function that lets it arrive late. */
  stall(): () => void;
  /** Resets the clients' ends only, so that the server does not notice. Gives the function that ends the rest. */
  strand(): () => void;
  close(): Promise<void>;
}

interface Link {
  client: Socket;
  upstream: Socket;
  isFrozen: boolean;
  losesReply: boolean;
}

/** One direction of a network, which all connections share. */
class Wire {
  delayMs = 0;
  bytesPerSecond = Infinity;
  /** While it is set, nothing arrives until it resolves. */
  stalled: Promise<void> | undefined;
  #freeAt = 0;

  /** Gives a function that runs each `arrive`, in order, once `size` bytes from `source` would have crossed. */
  from(source: Socket): (size: number, arrive: () => void) => void {
    let last: Promise<void> = Promise.resolve();
    let underWay = 0;
    return (size, arrive) => {
      if (underWay === 0 && !this.stalled && this.delayMs === 0 && this.bytesPerSecond === Infinity) return arrive();
      const now = performance.now();
      this.#freeAt = Math.max(this.#freeAt, now) + (size / this.bytesPerSecond) * 1000;
      if (this.#freeAt - now >= 1) {
        source.pause();
        setTimeout(() => source.resume(), this.#freeAt - now);
      }
      underWay++;
      last = Promise.all([last, this.stalled, sleep(this.#freeAt - now + this.delayMs)]).then(() => {
        underWay--;
        arrive();
      });
    };
  }
}

/** Stands on loopback between clients and a server, to slow or break their links. A bare port is one of loopback. */
export async function startProxy(target: Address | number): Promise<TcpProxy> {
  const { host, port } = typeof target === "number" ? { host: "127.0.0.1", port: target } : target;
  const links = new Set<Link>();
  const [outward, back] = [new Wire(), new Wire()];
  let cutsReplyTo: ((request: Buffer) => boolean) | undefined;

  function reset(link: Link): void {
    links.delete(link);
    if (!link.client.destroyed) link.client.resetAndDestroy();
    link.upstream.destroy();
  }

  function cut(): void {
    for (const link of links) reset(link);
  }

  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host, port, noDelay: true });
    const link: Link = { client, upstream, isFrozen: false, losesReply: false };
    const end = (): void => {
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
    client.on("data", (bytes: Buffer) => {
      if (link.isFrozen) return;
      if (cutsReplyTo?.(bytes)) [cutsReplyTo, link.losesReply] = [undefined, true];
      send(bytes.length, () => upstream.write(bytes));
    });
    upstream.on("data", (bytes: Buffer) => {
      if (link.losesReply) reset(link);
      else if (!link.isFrozen) answer(bytes.length, () => client.write(bytes));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    host: "127.0.0.1",
    port: (server.address() as AddressInfo).port,
    shape({ delayMs = 0, bytesPerSecond = Infinity } = {}) {
      for (const wire of [outward, back]) Object.assign(wire, { delayMs, bytesPerSecond });
    },
    cut,
    cutReply(matches = () => true) {
      cutsReplyTo = matches;
    },
    freeze() {
      for (const link of links) link.isFrozen = true;
    },
    stall() {
      let resume: () => void;
      outward.stalled = back.stalled = new Promise((resolve) => (resume = resolve));
      return () => {
        outward.stalled = back.stalled = undefined;
        resume();
      };
    },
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
