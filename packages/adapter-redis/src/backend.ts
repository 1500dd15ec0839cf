import { randomBytes } from "node:crypto";
import { type AdapterHost, type AdapterKind, type Guarantees, type Logger, silentLogger } from "@iii-ts/core";
import { codeOf, ignore, messageOf } from "@iii-ts/core/protocol";
import { anchorShard } from "./anchors.ts";
import type { LaneHost } from "./batch/request.ts";
import type { RedisConfig } from "./config.ts";
import { connect } from "./connection/connect.ts";
import { Connection } from "./connection/connection.ts";
import { checkData, hasId, identifyData } from "./connection/data-checks.ts";
import { liveGuarantees } from "./connection/guarantees.ts";
import { type HintListener, listenForHints } from "./connection/hints.ts";
import { checkServers } from "./connection/server-checks.ts";
import { Layout, STATE_TAG } from "./layout.ts";
import { Replication } from "./replication/replication.ts";
import { createClient } from "./server/client.ts";

export type Host = Pick<AdapterHost, "baseDir" | "clock" | "log">;

/** One adapter's link to a Redis that has passed the checks at start. */
export interface Backend extends LaneHost {
  /** Tells this adapter apart from all others. Always 8 characters. */
  name: string;
  /** Tells this adapter's data apart from all other data, by whatever address it is reached. */
  storeId: string;
  layout: Layout;
  guarantees: Guarantees;
  log: Logger;
  nextConsumerNumber(): number;
  /** Another connection, which does not wait for replicas. It closes with the backend. */
  openSpare(): Connection;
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
  const replication = config.wait_for_replicas ? new Replication(client, config, host) : undefined;
  const connection = new Connection(client, config, log, replication);
  const layout = new Layout(config.key_prefix);
  const name = randomBytes(6).toString("base64url");
  let stopListening: () => void = ignore;
  const connections = [connection];
  const close = (): void => {
    stopListening();
    for (const each of connections) each.close();
  };
  const closeAndThrow = (error: unknown): never => {
    close();
    throw error;
  };
  let masters = await checkServers(connection, config).catch(closeAndThrow);
  await connection.read(async () => replication?.survey()).catch(closeAndThrow);
  const guarantees = liveGuarantees(config, () => masters, replication);
  await checkData(connection, layout, config, kind).catch(closeAndThrow);
  const storeId = await identifyData(connection, layout, kind).catch(closeAndThrow);
  const anchorState = async (): Promise<void> => {
    if (config.cluster && kind === "state") await anchorShard(connection, layout.batchKeys(STATE_TAG));
  };
  await anchorState().catch(closeAndThrow);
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
      await anchorState();
    }
    masters = await checkServers(connection, config);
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
    connection,
    layout,
    guarantees,
    clock,
    log,
    leaseMs: Math.ceil(config.lease_ms),
    channel: layout.channel,
    nextNumber: counter(),
    nextConsumerNumber: counter(),
    openSpare() {
      const spare = new Connection(createClient(config, baseDir), config, silentLogger);
      connections.push(spare);
      spare.client.connect().catch(ignore);
      return spare;
    },
    async listen(listener) {
      const channels = [layout.channel + name, ...layout.presenceChannels(storeId)];
      stopListening = await listenForHints(config, host, channels, listener).catch(closeAndThrow);
    },
    close,
  };
}
