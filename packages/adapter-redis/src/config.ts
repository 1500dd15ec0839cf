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
  redis_url: serverUrl.optional(),
  url: serverUrl.optional(),
  key_prefix: z
    .string({ error: "Expected text." })
    .regex(/^[^{}]+$/, "Expected some text without braces, which Redis Cluster reads as a hash tag.")
    .default("iii"),
  username: text,
  password: text,
  tls: optionalBlock(settings({ ca_file: text, cert_file: text, key_file: text, servername: text })).optional(),
  sentinel: optionalBlock(
    settings({
      name: z.string({ error: "Expected the name under which the sentinels monitor the master." }),
      nodes: addresses,
      username: text,
      password: text,
    }),
  ).optional(),
  cluster: optionalBlock(settings({ nodes: addresses.optional() })).optional(),
  protocol: integer(2, 3).default(3),
  connect_timeout_ms: duration().default(5000),
  call_timeout_ms: duration().pipe(z.number().max(30_000, "Expected at most 30s.")).default(5000),
  lease_ms: duration().pipe(z.number().min(100, "Expected at least 100 ms.")).default(15_000),
  allow_eviction: flag().default(false),
  ignore_iii_state: flag().default(false),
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
