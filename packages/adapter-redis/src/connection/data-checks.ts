import { randomUUID } from "node:crypto";
import type { AdapterKind, Logger } from "@iii-ts/core";
import type { RedisConfig } from "../config.ts";
import { FIRST_FORMAT, type Layout, NEWEST_FORMAT } from "../layout.ts";
import { SCRIPTS } from "../scripts.ts";
import { serversOf } from "../server/client.ts";
import { unusable } from "./connect.ts";
import type { Connection } from "./connection.ts";
import { countAdapters } from "./presence.ts";

/** The original iii keeps each scope in a hash named `state:<scope>`. */
async function hasOriginalState(connection: Connection): Promise<boolean> {
  const isOurs = (key: string): boolean => /:\{[^}]*\}:\w+$/.test(key);
  for (const server of serversOf(connection.client, "master")) {
    let cursor = "0";
    do {
      const [next, keys] = await connection.read(() =>
        server.scan(cursor, "MATCH", "state:*", "COUNT", 10_000, "TYPE", "hash"),
      );
      if (!keys.every(isOurs)) return true;
      cursor = next;
    } while (cursor !== "0");
  }
  return false;
}

/** Gives what a field of the format hash holds, which is `value` unless it was set before. */
async function claimField(connection: Connection, layout: Layout, field: string, value: string): Promise<unknown> {
  return (await connection.runPatiently(SCRIPTS.setField, [layout.format], ["HSETNX", field, value]))[1];
}

function idField(kind: AdapterKind): string {
  return `${kind}-id`;
}

/** Gives the data's id, which is `id` unless it has one. */
export async function identifyData(
  connection: Connection,
  layout: Layout,
  kind: AdapterKind,
  id: string = randomUUID(),
): Promise<string> {
  return (await claimField(connection, layout, idField(kind), id)) as string;
}

export async function hasId(connection: Connection, layout: Layout, kind: AdapterKind, id: string): Promise<boolean> {
  return (await connection.read((client) => client.hget(layout.format, idField(kind)))) === id;
}

/** Refuses data that this adapter would misread or overlook, and gives a new prefix its format. */
export async function checkData(
  connection: Connection,
  layout: Layout,
  config: RedisConfig,
  kind: AdapterKind,
): Promise<void> {
  const claim = (field: string, value: string): Promise<unknown> => claimField(connection, layout, field, value);

  const version = await claim("version", String(FIRST_FORMAT));
  if (!(Number(version) <= NEWEST_FORMAT)) {
    throw unusable(
      config,
      `its data has format ${version}, and this adapter reads up to ${NEWEST_FORMAT}. ` +
        "Upgrade @iii-ts/adapter-redis, or choose another key_prefix.",
    );
  }
  if (kind === "queue") {
    const wanted = config.cluster ? "a cluster" : "a single server";
    const stored = await claim("queues", wanted);
    if (stored === wanted) return;
    throw unusable(config, `its queues were laid out for ${stored}. Drain them there, and choose another key_prefix.`);
  }
  const hasState = await connection.read((client) => client.exists(layout.stateKeys()[0] as string));
  const wasStarted = hasState || (await connection.read((client) => client.hexists(layout.format, "state")));
  if (!wasStarted && !config.ignore_iii_state && (await hasOriginalState(connection))) {
    throw unusable(
      config,
      "it holds hashes named state:*, as the original iii writes them. This adapter has its own layout, so it " +
        "would start empty. Set ignore_iii_state: true, which leaves them untouched, then copy each hash's fields " +
        "in with state::set (the scope is the name after state:).",
    );
  }
  await claim("state", "started");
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
    "Redis now stores a large body once for all its jobs, so older engines refuse it",
  );
  return true;
}
