import { once } from "node:events";
import { connect, createServer } from "node:net";

/** Stands between clients and a loopback server, to break their connections in chosen ways. */
export async function startProxy(targetPort) {
  const links = new Set();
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
    for (const socket of [client, upstream]) socket.on("error", end).on("close", end);
    client.on("data", (bytes) => {
      if (link.isFrozen) return;
      if (cutsReplyTo?.(bytes)) [cutsReplyTo, link.losesReply] = [undefined, true];
      upstream.write(bytes);
    });
    upstream.on("data", (bytes) => {
      if (link.losesReply) reset(link);
      else if (!link.isFrozen) client.write(bytes);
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
