import type { ConnectionOptions } from "node:tls";
import type { Logger } from "@iii-ts/core";
import { ignore, messageOf, settlesWithin } from "@iii-ts/core/protocol";
import { type ChannelModel, connect, credentials } from "amqplib";
import { corkEachTick } from "./cork.ts";
import { withDeadline } from "./deadline.ts";

export interface Endpoint {
  url: string;
  /** The URL without its credentials. */
  location: string;
  login?: [user: string, password: string];
  tls: ConnectionOptions;
}

const CONNECT_MS = 5000;
const GOODBYE_MS = 1000;

/** One connection, which is made whenever it is needed and absent. */
export class Connection {
  /** Set while a memory or disk alarm keeps the broker from reading this connection. */
  alarm: string | undefined;
  readonly #endpoint: Endpoint;
  readonly #role: string;
  readonly #log: Logger;
  #current: { connection: Promise<ChannelModel>; socket: AbortController } | undefined;
  #isClosed = false;

  constructor(endpoint: Endpoint, role: string, log: Logger) {
    this.#endpoint = endpoint;
    this.#role = role;
    this.#log = log;
  }

  async connect(): Promise<ChannelModel> {
    if (this.#isClosed) throw new Error("the adapter is closed");
    if (!this.#current) {
      const socket = new AbortController();
      socket.signal.addEventListener("abort", () => {
        this.#current = this.alarm = undefined;
      });
      this.#current = { connection: this.#dial(socket), socket };
    }
    return this.#current.connection;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    if (!this.#current) return;
    const { connection, socket } = this.#current;
    const goodbye = connection.then((model) => model.close());
    await settlesWithin(goodbye, GOODBYE_MS);
    socket.abort();
  }

  async #dial(socket: AbortController): Promise<ChannelModel> {
    const { url, location, login, tls } = this.#endpoint;
    const clientProperties = { connection_name: `iii ${this.#role}` };
    const options = {
      ...tls,
      credentials: login && credentials.plain(...login),
      noDelay: true,
      signal: socket.signal,
      clientProperties,
    };
    try {
      const connection = await withDeadline(connect(url, options), "connecting", CONNECT_MS);
      corkEachTick(connection);
      return connection
        .on("error", ignore)
        .on("blocked", (reason) => {
          this.alarm = reason;
        })
        .on("unblocked", () => {
          this.alarm = undefined;
        })
        .on("close", (error) => {
          // amqplib only half-closes the socket, which would then wait for a peer that may be gone.
          socket.abort();
          if (this.#isClosed) return;
          this.#log.warn({ location, role: this.#role, error: error?.message }, "Lost a connection to RabbitMQ");
        });
    } catch (error) {
      socket.abort();
      // amqplib drops the broker's reason for closing at this step.
      if (!messageOf(error).startsWith("Expected ConnectionOpenOk")) throw error;
      throw new Error("the virtual host does not exist, is down, or is closed to this user", { cause: error });
    }
  }
}
