import { duration, flag, integer, settings, z } from "@iii-ts/core";

export interface Address {
  host: string;
  port: number;
}

export interface ServerUrl extends Address {
  isTls: boolean;
  db: number;
  username?: string;
  password?: string;
}

function parseUrl(text: string): ServerUrl | undefined {
  try {
    const { protocol, hostname, port, pathname, search, hash, username, password } = new URL(text);
    if (!/^rediss?:$/.test(protocol) || !hostname || !/^(\/\d*)?$/.test(pathname) || search || hash) return undefined;
    return {
      host: hostname.replace(/^\[(.*)\]$/, "$1"),
      port: Number(port || 6379),
      isTls: protocol === "rediss:",
      db: Number(pathname.slice(1)),
      username: decodeURIComponent(username) || undefined,
      password: decodeURIComponent(password) || undefined,
    };
  } catch {
    return undefined;
  }
}

/** The error never repeats the text, which may hold a password. */
function parsedText<T>(parse: (text: string) => T | undefined, error: string): z.ZodType<T> {
  return z.string({ error }).transform((text, context) => {
    const parsed = parse(text);
    if (parsed === undefined) context.addIssue({ code: "custom", message: error });
    return parsed as T;
  });
}

const serverUrl = parsedText(
  parseUrl,
  "Expected redis://[user:password@]host[:port][/db], or rediss:// for TLS. Percent-encode a password's special characters.",
);

const address = parsedText((text): Address | undefined => {
  const url = /^[^@/]+:\d+$/.test(text) ? parseUrl(`redis://${text}`) : undefined;
  return url && { host: url.host, port: url.port };
}, "Expected host:port.");

const addresses = z.array(address, { error: "Expected a list of host:port." }).min(1, "List at least one host:port.");
const text = z.string({ error: "Expected text. Quote it if it looks like a number." }).min(1).optional();

/** A block that is off when absent or `false`, and that `true` turns on with its defaults. */
function optionalBlock<T>(block: z.ZodType<T>): z.ZodType<T | undefined> {
  const expand = (input: unknown): unknown => {
    const { success, data } = flag().safeParse(input ?? false);
    return success ? (data ? {} : null) : input;
  };
  return z.preprocess(expand, block.nullable()).transform((value) => value ?? undefined);
}

export const redisConfig = settings({
  redis_url: serverUrl.optional().describe("redis://[user:password@]host[:port][/db], or rediss:// for TLS."),
  url: serverUrl.optional().describe("Another name for redis_url."),
  key_prefix: z
    .string({ error: "Expected text." })
    .regex(/^[^{}]+$/, "Expected some text without braces, which Redis Cluster reads as a hash tag.")
    .default("iii")
    .describe("Starts every key and channel. Engines with the same prefix share their data."),
  username: text.describe("Replaces the URL's user."),
  password: text.describe("Replaces the URL's password, and needs no percent-encoding."),
  tls: optionalBlock(
    settings({
      ca_file: text.describe("The authority that signed the server's certificate."),
      cert_file: text.describe("A client certificate."),
      key_file: text.describe("The client certificate's key."),
      servername: text.describe("The name to expect in the server's certificate."),
    }),
  )
    .optional()
    .describe("true, or a block with certificates."),
  sentinel: optionalBlock(
    settings({
      name: z
        .string({ error: "Expected the name under which the sentinels monitor the master." })
        .describe("The name under which the sentinels monitor the master."),
      nodes: addresses.describe("The sentinels, as host:port."),
      username: text.describe("The sentinels' own user."),
      password: text.describe("The sentinels' own password."),
    }),
  )
    .optional()
    .describe("Finds the master through Redis Sentinel."),
  cluster: optionalBlock(
    settings({ nodes: addresses.optional().describe("Some of the cluster's nodes, as host:port.") }),
  )
    .optional()
    .describe("true finds a Redis Cluster from the URL."),
  protocol: integer(2, 3).default(3).describe("2 for a proxy that does not speak RESP3."),
  connect_timeout_ms: duration().default(5000).describe("How long to wait for Redis at start."),
  call_timeout_ms: duration()
    .pipe(z.number().max(30_000, "Expected at most 30s."))
    .default(5000)
    .describe("The deadline of each call, up to 30s."),
  lease_ms: duration()
    .pipe(z.number().min(100, "Expected at least 100 ms."))
    .default(15_000)
    .describe("How long an engine may be silent before its jobs run elsewhere."),
  wait_for_replicas: flag()
    .default(true)
    .describe("false answers before the replicas have a write, which is faster, but a failover may then lose it."),
  allow_eviction: flag().default(false).describe("Starts on a server that may evict any key, which loses data."),
  ignore_iii_state: flag().default(false).describe("Starts empty beside the original iii's state."),
}).superRefine(({ redis_url, url, sentinel, cluster }, context) => {
  const refuse = (key: string, message: string): void => context.addIssue({ code: "custom", path: [key], message });
  if (redis_url && url) refuse("url", "This is another name for redis_url. Keep one of the two.");
  if (sentinel && cluster) refuse("cluster", "A deployment has either sentinel or cluster. Keep one of the two.");
  if (cluster && (redis_url ?? url)?.db) refuse("cluster", "Redis Cluster has only database 0. Use key_prefix.");
});

export type RedisConfig = z.output<typeof redisConfig>;

export function serverUrlOf({ redis_url, url }: RedisConfig): ServerUrl {
  return redis_url ?? url ?? { host: "localhost", port: 6379, isTls: false, db: 0 };
}

/** Where the data is, without secrets. */
export function locationOf(config: RedisConfig): string {
  const { sentinel, cluster, tls, key_prefix } = config;
  const url = serverUrlOf(config);
  const nodes = sentinel?.nodes ?? cluster?.nodes ?? [url];
  const hosts = nodes.map(({ host, port }) => `${host.includes(":") ? `[${host}]` : host}:${port}`).join(",");
  const details = [sentinel && `Sentinel master ${sentinel.name}`, cluster && "Cluster", `prefix ${key_prefix}`];
  const scheme = tls || url.isTls ? "rediss" : "redis";
  return `${scheme}://${hosts}${url.db ? `/${url.db}` : ""} (${details.filter(Boolean).join(", ")})`;
}
