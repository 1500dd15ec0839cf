import { randomBytes } from "node:crypto";
import { type AdapterKind, codeOf, type Engine, type Guarantees, ignore, type Logger, messageOf } from "@iii-ts/core";
import type { LaneHost } from "./batch/lane.ts";
import type { RedisConfig } from "./config.ts";
import { createClient } from "./connection/client.ts";
import { connect } from "./connection/connect.ts";
import { Connection } from "./connection/connection.ts";
import { checkData, hasId, identifyData } from "./connection/data-checks.ts";
import { type HintListener, listenForHints } from "./connection/hints.ts";
import { checkServers } from "./connection/server-checks.ts";
import { Layout } from "./layout.ts";

export type Host = Pick<Engine, "baseDir" | "clock" | "log">;

/** One adapter's link to a Redis that has passed the checks at start. */
export interface Backend extends LaneHost {
  /** Tells this adapter apart from all others. Always 8 characters. */
  name: string;
  /** Tells this adapter's data apart from all other data, by whatever address it is reached. */
  storeId: string;
  /** Every adapter on that data listens here, so that they can be counted. Nothing is sent. */
  presenceChannel: string;
  layout: Layout;
  guarantees: Guarantees;
  log: Logger;
  nextConsumerNumber(): number;
  /** Closes the backend if it fails. */
  listen(listener: HintListener): Promise<void>;
  close(): void;
}

function counter(): () => number {
  let count = 0;
  return () => ++count;
}

export async function openBackend(host: Host, config: RedisConfig, kind: AdapterKind): Promise<Backend> {
  const { baseDir, clock, log } = host;
  const client = createClient(config, baseDir);
  await connect(client, config);
  const connection = new Connection(client, config, log);
  const layout = new Layout(config.key_prefix);
  const name = randomBytes(6).toString("base64url");
  let stopListening: () => void = ignore;
  const close = (): void => {
    stopListening();
    connection.close();
  };
  const closeAndThrow = (error: unknown): never => {
    close();
    throw error;
  };
  const guarantees = await checkServers(connection, config).catch(closeAndThrow);
  await checkData(connection, layout, config, kind).catch(closeAndThrow);
  const storeId = await identifyData(connection, layout, kind).catch(closeAndThrow);
  const presenceChannel = layout.channel + storeId;
  // A restart or a failover may bring a server with other settings, or an empty one.
  const checkAgain = async (): Promise<void> => {
    if (!(await hasId(connection, layout, kind, storeId))) {
      log.error(
        { location: guarantees.location, kind },
        "Redis came back without its data. Set appendonly yes, on a disk that lasts",
      );
      // Under the same id, or a migration would overlook the engines that are running.
      await identifyData(connection, layout, kind, storeId);
      await checkData(connection, layout, config, kind);
    }
    await checkServers(connection, config);
  };
  client.on("ready", () =>
    checkAgain().catch((error) => {
      if (codeOf(error) === "NOT_APPLIED") return;
      log.error({ error: messageOf(error) }, "Redis no longer passes the checks at start");
    }),
  );
  return {
    name,
    storeId,
    presenceChannel,
    connection,
    layout,
    guarantees,
    clock,
    log,
    leaseMs: Math.ceil(config.lease_ms),
    channel: layout.channel,
    nextNumber: counter(),
    nextConsumerNumber: counter(),
    async listen(listener) {
      stopListening = await listenForHints(config, host, [layout.channel + name, presenceChannel], listener).catch(
        closeAndThrow,
      );
    },
    close,
  };
}
