import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { resolve } from "node:path";
import type { ConnectionOptions } from "node:tls";
import { ConfigError } from "@iii-ts/core";
import { ignore, messageOf } from "@iii-ts/core/protocol";
import { Cluster, Redis, type RedisOptions } from "ioredis";
import { type Address, type RedisConfig, serverUrlOf } from "../config.ts";

export type Client = Redis | Cluster;

/** Short, because after an outage an engine has to be back in time to keep its jobs. */
function reconnectDelayMs(tries: number): number {
  return Math.min(25 * tries, 250);
}

function tlsOptions(config: RedisConfig, baseDir: string): ConnectionOptions | undefined {
  const { tls, sentinel, cluster } = config;
  const { isTls, host } = serverUrlOf(config);
  if (!tls && !isTls) return undefined;
  const read = (setting: "ca_file" | "cert_file" | "key_file"): Buffer | undefined => {
    const path = tls?.[setting];
    try {
      return path === undefined ? undefined : readFileSync(resolve(baseDir, path));
    } catch (error) {
      throw new ConfigError(["tls", setting], `Cannot read the file: ${messageOf(error)}`);
    }
  };
  const isNamedServer = !sentinel && !cluster && !isIP(host);
  const servername = tls?.servername ?? (isNamedServer ? host : undefined);
  return { ca: read("ca_file"), cert: read("cert_file"), key: read("key_file"), servername };
}

/**
 * A client that reconnects for ever, but never holds back or resends a command: either could apply a write twice,
 * or long after its caller gave up. Its owner calls `connect`.
 */
export function createClient(config: RedisConfig, baseDir: string): Client {
  const { sentinel, cluster } = config;
  const { host, port, db, username, password } = serverUrlOf(config);
  const tls = tlsOptions(config, baseDir);
  // A silent link is dropped early enough to resend on a new one within the same deadline.
  const silenceMs = Math.ceil(config.call_timeout_ms * 0.6);
  const shared = {
    username: config.username ?? username,
    password: config.password ?? password,
    tls,
    protocol: config.protocol as 2 | 3,
    connectTimeout: silenceMs,
    socketTimeout: silenceMs,
    disconnectTimeout: 100,
    autoResendUnfulfilledCommands: false,
    maxRetriesPerRequest: 0,
  } satisfies RedisOptions;
  if (cluster) {
    return new Cluster(cluster.nodes ?? [{ host, port }], {
      lazyConnect: true,
      enableOfflineQueue: false,
      retryDelayOnFailover: 0,
      retryDelayOnClusterDown: 0,
      retryDelayOnTryAgain: 10,
      clusterRetryStrategy: reconnectDelayMs,
      // Certificates name hosts, so their names must reach the TLS handshake.
      dnsLookup: (name, done) => done(null, name),
      redisOptions: shared,
    });
  }
  return new Redis({
    ...shared,
    host,
    port,
    db,
    lazyConnect: true,
    enableOfflineQueue: false,
    retryStrategy: reconnectDelayMs,
    reconnectOnError: ({ message }) => message.startsWith("READONLY"),
    ...(sentinel && {
      name: sentinel.name,
      sentinels: sentinel.nodes.map((node) => ({ ...node })),
      sentinelUsername: sentinel.username,
      sentinelPassword: sentinel.password,
      sentinelTLS: tls,
      enableTLSForSentinelMode: tls !== undefined,
      sentinelRetryStrategy: reconnectDelayMs,
      sentinelCommandTimeout: Math.ceil(silenceMs / 3),
      failoverDetector: true,
    }),
  });
}

/** For a few questions to one sentinel. Its owner disconnects it. */
export function createSentinelClient(config: RedisConfig, baseDir: string, address: Address, timeoutMs: number): Redis {
  const client = new Redis({
    ...address,
    username: config.sentinel?.username,
    password: config.sentinel?.password,
    tls: tlsOptions(config, baseDir),
    protocol: 2,
    connectTimeout: timeoutMs,
    commandTimeout: timeoutMs,
    disconnectTimeout: 100,
    enableReadyCheck: false,
    retryStrategy: null,
  });
  return client.on("error", ignore);
}

export function isCluster(client: Client): client is Cluster {
  return client.isCluster;
}

export function serversOf(client: Client, role: "master" | "all"): Redis[] {
  return isCluster(client) ? client.nodes(role) : [client];
}

/** Changes whenever something arrives. */
export function bytesReadBy(client: Client): number {
  let bytes = 0;
  for (const server of serversOf(client, "all")) bytes += server.stream?.bytesRead ?? 0;
  return bytes;
}
