import type { Socket } from "node:net";
import { ignore } from "@iii-ts/core/protocol";
import pg from "pg";
import { type Database, isDirect } from "./database.ts";

export class BehindPooler extends Error {}

/** One direct connection that listens. It does not reconnect: its owner makes another. */
export class ListeningConnection {
  readonly client: pg.Client;
  readonly #database: Database;

  constructor(database: Database, onNotification: (payload: string) => void) {
    const { listen_url, postgres_url } = database.config;
    this.#database = database;
    this.client = new pg.Client(database.clientConfig(listen_url ?? postgres_url));
    this.client.on("error", ignore).on("notification", ({ payload = "" }) => onNotification(payload));
  }

  /** Gives the id of the server's process. */
  async listen(channels: readonly string[]): Promise<unknown> {
    const { listen_url, call_timeout_ms } = this.#database.config;
    await this.client.connect();
    this.#dropWhenSilent();
    const pid = (await this.client.query("SELECT pg_backend_pid() AS pid")).rows[0]?.pid;
    // LISTEN would stay on a connection that the pooler then gives to others.
    if (!listen_url && !isDirect(this.client, pid)) {
      throw new BehindPooler("postgres_url leads to a pooler. Set listen_url to a direct connection");
    }
    const listens = channels.map((channel) => `LISTEN ${pg.escapeIdentifier(channel)};`).join("");
    // The server keeps every notification of the database until its slowest listener has taken it.
    await this.client.query(`SET tcp_user_timeout = ${Math.ceil(call_timeout_ms)}; ${listens}`);
    return pid;
  }

  close(): void {
    this.client.end().catch(ignore);
    // A polite end would wait for a silent server for ever.
    this.client.connection.stream.destroy();
  }

  /** Ends the connection once nothing has arrived for `call_timeout_ms`, though the server was asked. */
  #dropWhenSilent(): void {
    const socket = this.client.connection.stream as Socket;
    let [bytesRead, quietChecks] = [socket.bytesRead, 0];
    const checks = setInterval(() => {
      quietChecks = socket.bytesRead === bytesRead ? quietChecks + 1 : 0;
      bytesRead = socket.bytesRead;
      if (quietChecks === 1) this.client.query("").catch(ignore);
      if (quietChecks === 3) socket.destroy();
    }, this.#database.config.call_timeout_ms / 3);
    socket.once("close", () => clearInterval(checks));
  }
}
