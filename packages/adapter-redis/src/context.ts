import { randomBytes } from "node:crypto";
import { type AdapterHost, type AdapterKind, type Guarantees, type Logger, silentLogger } from "@iii-ts/core";
import { type MessageListener, type Messages, type ShardPlace, UNSHARDED } from "@iii-ts/core/adapter";
import { codeOf, ignore, messageOf } from "@iii-ts/core/protocol";
import type { SenderHost } from "./batch/request.ts";
import type { RedisConfig } from "./config.ts";
import { connect } from "./connection/connect.ts";
import { Connection } from "./connection/connection.ts";
import { hasId, prepareData } from "./connection/data-checks.ts";
import { liveGuarantees } from "./connection/guarantees.ts";
import { messagesOn } from "./connection/messages.ts";
import { checkServers } from "./connection/server-checks.ts";
import { describePlace } from "./connection/shard-tags.ts";
import { subscribe } from "./connection/subscribe.ts";
import { Layout } from "./layout.ts";
import { Replication } from "./replication/replication.ts";
import { createClient } from "./server/client.ts";

export type Host = Pick<AdapterHost, "baseDir" | "clock" | "log">;

/** What the parts of one adapter share, on a Redis that has passed the checks at start. */
export interface RedisContext extends SenderHost {
  /** Tells this adapter apart from all others. Always 8 characters. */
  name: string;
  /** Tells this adapter's data apart from all other data, by whatever address it is reached. */
  storeId: string;
  /** The hash tag of a state adapter's keys. */
  stateTag: string;
  guarantees: Guarantees;
  messages: Messages;
  log: Logger;
  /** Another connection, which does not wait for replicas. It closes with the context. */
  openSpare(): Connection;
  /** Listens for the hints that scripts publish. Closes the context if it fails. */
  listen(listener: MessageListener): Promise<void>;
  close(): void;
}

export async function openContext(
  host: Host,
  config: RedisConfig,
  kind: AdapterKind,
  shard: ShardPlace = UNSHARDED,
): Promise<RedisContext> {
  const { baseDir, clock, log } = host;
  const client = createClient(config, baseDir);
  await connect(client, config);
  const replication = config.wait_for_replicas ? new Replication(client, config, host) : undefined;
  const connection = new Connection(client, config, log, replication, shard);
  const layout = new Layout(config.key_prefix);
  const name = randomBytes(6).toString("base64url");
  let lastNumber = 0;
  const closers = [() => connection.close()];
  const close = (): void => {
    for (const closeOne of closers) closeOne();
  };
  const closeAndThrow = (error: unknown): never => {
    close();
    throw error;
  };
  let masters = await checkServers(connection, config).catch(closeAndThrow);
  await connection.read(async () => replication?.survey()).catch(closeAndThrow);
  const data = await prepareData(connection, layout, config, kind, shard).catch(closeAndThrow);
  const { id, stateTag } = data;
  const storeId = shard.index > 0 ? `${id}/${shard.index + 1}` : id;
  const guarantees = liveGuarantees(
    config,
    () => masters,
    replication,
    () => describePlace(client, stateTag),
  );
  // A restart or a failover may bring a server with other settings, or an empty one.
  const checkAgain = async (): Promise<void> => {
    if (!(await hasId(connection, layout, kind, id))) {
      log.error(
        { location: guarantees.location, kind },
        "Redis came back without its data. Set appendonly yes, on a disk that lasts",
      );
      // Under the same id, or a migration would overlook the engines that are running.
      await prepareData(connection, layout, config, kind, shard, data);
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
    stateTag,
    connection,
    layout,
    guarantees,
    messages: messagesOn(config, host, layout.messageChannels(storeId)),
    clock,
    log,
    leaseMs: Math.ceil(config.lease_ms),
    nextNumber: () => ++lastNumber,
    openSpare() {
      const spare = new Connection(createClient(config, baseDir), config, silentLogger);
      closers.push(() => spare.close());
      spare.client.connect().catch(ignore);
      return spare;
    },
    async listen(listener) {
      const channels = [layout.channel + name, ...layout.presenceChannels(storeId)];
      closers.push(await subscribe(config, host, channels, listener).catch(closeAndThrow));
    },
    close,
  };
}
