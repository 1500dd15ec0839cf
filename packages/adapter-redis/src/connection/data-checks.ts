import { randomUUID } from "node:crypto";
import type { AdapterKind, Logger } from "@iii-ts/core";
import type { ShardPlace } from "@iii-ts/core/adapter";
import { anchorShard } from "../anchors.ts";
import { locationOf, type RedisConfig } from "../config.ts";
import { FIRST_FORMAT, type Layout, NEWEST_FORMAT, STATE_TAG } from "../layout.ts";
import { SCRIPTS } from "../scripts.ts";
import { serversOf } from "../server/client.ts";
import { unusable } from "./connect.ts";
import type { Connection } from "./connection.ts";
import { newMark, tagIn, UNSHARDED_MARK } from "./shard-tags.ts";

function idField(kind: AdapterKind): string {
  return `${kind}-id`;
}

export async function hasId(connection: Connection, layout: Layout, kind: AdapterKind, id: string): Promise<boolean> {
  return (await connection.read((client) => client.hget(layout.format, idField(kind)))) === id;
}

/** What the format hash says of an adapter's data. */
export interface DataIdentity {
  id: string;
  /** For state: whether it is sharded, and under which tags. */
  mark?: string;
  stateTag: string;
}

/**
 * Refuses data that this adapter would misread, and gives a new prefix its format.
 * A prefix that has lost its format gets the `known` identity back.
 */
export async function prepareData(
  connection: Connection,
  layout: Layout,
  config: RedisConfig,
  kind: AdapterKind,
  shard: ShardPlace,
  known?: DataIdentity,
): Promise<DataIdentity> {
  /** Gives what a field of the format hash holds, which is `value` unless it was set before. */
  const claim = async (field: string, value: string): Promise<string> =>
    (await connection.runPatiently(SCRIPTS.setField, [layout.format], ["HSETNX", field, value]))[1] as string;

  const version = await claim("version", String(FIRST_FORMAT));
  if (!(Number(version) <= NEWEST_FORMAT)) {
    throw unusable(
      config,
      `its data has format ${version}, and this adapter reads up to ${NEWEST_FORMAT}. ` +
        "Upgrade @iii-ts/adapter-redis, or choose another key_prefix.",
    );
  }
  const id = await claim(idField(kind), known?.id ?? randomUUID());
  if (kind === "queue") {
    const wanted = config.cluster ? "a cluster" : "a single server";
    const stored = await claim("queues", wanted);
    if (stored === wanted) return { id, stateTag: STATE_TAG };
    throw unusable(config, `its queues were laid out for ${stored}. Drain them there, and choose another key_prefix.`);
  }
  const unshardedKey = layout.stateKeys(STATE_TAG)[0] as string;
  const hasState = (await connection.read((client) => client.type(unshardedKey))) === "hash";
  const stored = await connection.read((client) => client.hget(layout.format, "state"));
  const mark =
    stored ??
    (await claim("state", hasState ? UNSHARDED_MARK : (known?.mark ?? newMark(connection.client, shard.count))));
  const stateTag = tagIn(mark, shard, locationOf(config));
  if (shard.count > 1 && shard.index === 0) {
    await connection.runPatiently(SCRIPTS.setField, [layout.format], ["HSET", "version", String(NEWEST_FORMAT)]);
    // An older engine that has just passed its check of the version fails on this key's type, before it stores anything.
    await connection.read((client) => client.set(unshardedKey, "sharded", "NX"));
  }
  if (config.cluster) await anchorShard(connection, layout.batchKeys(stateTag));
  return { id, mark, stateTag };
}

/** How many adapters are connected to this data, and how many of them read the newest format. */
export async function countAdapters(
  connection: Connection,
  layout: Layout,
  storeId: string,
): Promise<{ all: number; newest: number }> {
  const counts = { all: 0, newest: 0 };
  // Each node of a cluster counts only its own.
  for (const server of serversOf(connection.client, "all")) {
    const [, all, , newest] = await connection.read(() => server.pubsub("NUMSUB", ...layout.presenceChannels(storeId)));
    counts.all += Number(all);
    counts.newest += Number(newest);
  }
  return counts;
}

/** Has older engines refuse this data from now on, unless one is connected. Tells whether they do. */
export async function raiseFormat(connection: Connection, layout: Layout, log: Logger): Promise<boolean> {
  const fields = ["version", idField("state"), idField("queue")];
  const [version, ...ids] = await connection.read((client) => client.hmget(layout.format, ...fields));
  if (Number(version) >= NEWEST_FORMAT) return true;
  for (const id of ids.filter((each) => each !== null)) {
    const { all, newest } = await countAdapters(connection, layout, id);
    if (all > newest) return false;
  }
  await connection.runPatiently(SCRIPTS.setField, [layout.format], ["HSET", "version", String(NEWEST_FORMAT)]);
  log.info(
    { format: NEWEST_FORMAT },
    "Redis now holds shared bodies, limits by key or history, so older engines refuse it",
  );
  return true;
}
