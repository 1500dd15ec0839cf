import { once } from "node:events";
import { createServer } from "node:net";

const handedOut = new Set();

async function isFree(port) {
  const server = createServer().listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
    await once(server.close(), "close");
    return true;
  } catch {
    return false;
  }
}

/**
 * A loopback port for a server that will be killed and restarted. It lies below the range that the system gives
 * to outgoing connections, in a block of this test worker's own, so nothing takes it while the server is down.
 */
export async function reservePort() {
  const firstOfBlock = 12_000 + (Number(process.env.VITEST_POOL_ID ?? 0) % 10) * 2000;
  for (;;) {
    const port = firstOfBlock + Math.floor(Math.random() * 2000);
    if (handedOut.has(port)) continue;
    handedOut.add(port);
    if (await isFree(port)) return port;
  }
}
