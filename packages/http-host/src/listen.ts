import { once } from "node:events";
import type { AddressInfo, Server } from "node:net";
import { ConfigError, type Logger } from "@iii-ts/core";
import { codeOf, messageOf } from "@iii-ts/core/protocol";
import { bracketed } from "./addresses.ts";

interface Endpoint {
  host: string;
  port: number;
}

function listenError(cause: unknown, { host, port }: Endpoint): ConfigError {
  const address = `${bracketed(host)}:${port}`;
  const code = codeOf(cause);
  const problem =
    code === "EADDRINUSE"
      ? `${address} is already in use, perhaps by another engine. Stop that program, or choose another port.`
      : `Cannot listen on ${address} (${messageOf(cause)}). Choose an address of this machine and a port that you may use.`;
  return new ConfigError([code === "EADDRINUSE" || code === "EACCES" ? "port" : "host"], problem, { cause });
}

/** Gives the `host:port` that the server got. Fails with a `ConfigError` that points at `host` or `port`. */
export async function listen(server: Server, endpoint: Endpoint, log: Logger): Promise<string> {
  try {
    await once(server.listen(endpoint.port, endpoint.host), "listening");
  } catch (error) {
    throw listenError(error, endpoint);
  }
  server.on("error", (error) => log.error({ error: error.message }, "Accepting a connection failed"));
  const { address, port } = server.address() as AddressInfo;
  return `${bracketed(address)}:${port}`;
}
