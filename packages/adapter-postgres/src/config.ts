import { resolve } from "node:path";
import { duration, integer, settings, z } from "@iii-ts/core";

/** The server cuts a longer name short. */
const NAME_BYTES = 63;

function isServerUrl(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, hostname, searchParams, hash } = new URL(text);
  return /^postgres(ql)?:$/.test(protocol) && Boolean(hostname || searchParams.get("host")) && !hash;
}

function isSchemaName(name: string): boolean {
  return /^(?!pg_|\$user$)[^\0]+$/.test(name) && name.isWellFormed() && Buffer.byteLength(name) <= NAME_BYTES;
}

/** It never repeats the text, which may hold a password. */
const EXPECTED_URL =
  "Expected postgres://user[:password]@host[:port]/database. Percent-encode a password's special characters.";
const serverUrl = z.string({ error: EXPECTED_URL }).refine(isServerUrl, EXPECTED_URL);

export const postgresConfig = settings({
  postgres_url: serverUrl.describe("postgres://user:password@host:port/database. Add ?sslmode=verify-full for TLS."),
  listen_url: serverUrl.optional().describe("The same database without the pooler, for hearing of new jobs at once."),
  schema: z
    .string({ error: "Expected text." })
    .refine(
      isSchemaName,
      `Expected a name of 1 to ${NAME_BYTES} bytes, other than $user and those that start with pg_.`,
    )
    .default("iii")
    .describe("Holds the tables. Engines with the same schema share their data."),
  pool_size: integer(1, 100).default(5).describe("The most connections for calls. One more listens, for each shard."),
  connect_timeout_ms: duration().default(5000).describe("How long to wait for PostgreSQL at start."),
  call_timeout_ms: duration()
    .pipe(z.number().min(100, "Expected at least 100 ms.").max(30_000, "Expected at most 30s."))
    .default(5000)
    .describe("How long a call waits for a silent server, up to 30s."),
  lease_ms: duration()
    .pipe(z.number().min(100, "Expected at least 100 ms."))
    .default(15_000)
    .describe("How long an engine may be silent before its jobs run elsewhere."),
});

export type PostgresConfig = z.output<typeof postgresConfig>;

/** The URL for the driver, with `sslmode` meaning what it does to `psql`, and paths that start at `baseDir`. */
export function connectionString(text: string, baseDir: string): string {
  const url = new URL(text);
  for (const name of ["sslrootcert", "sslcert", "sslkey"]) {
    const path = url.searchParams.get(name);
    if (path === "system") url.searchParams.delete(name);
    else if (path) url.searchParams.set(name, resolve(baseDir, path));
    if (path === "system") url.searchParams.set("sslmode", "verify-full");
  }
  url.searchParams.set("uselibpqcompat", "true");
  return url.href;
}

/** Where the data is, without secrets. */
export function locationOf({ postgres_url, schema }: PostgresConfig): string {
  const { host, pathname, searchParams } = new URL(postgres_url);
  return `postgres://${searchParams.get("host") ?? host}${pathname} (schema ${JSON.stringify(schema)})`;
}
