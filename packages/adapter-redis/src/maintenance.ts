// Reads what the original iii keeps in a Redis, and writes nothing. Importing this registers no adapter.
import { locationOf, redisConfig } from "./config.ts";
import { connect } from "./connection/connect.ts";
import { Layout } from "./layout.ts";
import { createClient, serversOf } from "./server/client.ts";

const KEYS_PER_SCAN = 10_000;
/** Few, because values may be large. */
const FIELDS_PER_SCAN = 100;

export interface IiiHashes {
  location: string;
  /** Whether the config says to start empty beside them. */
  isIgnored: boolean;
  /** The hashes whose names match, apart from any engine's own. */
  names(pattern: string): AsyncGenerator<string>;
  fields(name: string): AsyncGenerator<[field: string, value: string]>;
  close(): void;
}

/** `settings` is the adapter's `config`, as the file has it. */
export async function openIiiHashes(settings: unknown, baseDir: string): Promise<IiiHashes> {
  const config = redisConfig.parse(settings);
  const client = createClient(config, baseDir);
  await connect(client, config);

  async function isOurs(name: string): Promise<boolean> {
    const [, prefix] = /^([^{}]+):\{[^}]*\}:/.exec(name) ?? [];
    return prefix !== undefined && (await client.exists(new Layout(prefix).format)) > 0;
  }

  return {
    location: locationOf(config).replace(/ \(prefix [^{}]*\)$/, ""),
    isIgnored: config.ignore_iii_state,
    async *names(match) {
      for (const server of serversOf(client, "master")) {
        for await (const names of server.scanStream({ match, type: "hash", count: KEYS_PER_SCAN })) {
          for (const name of names) if (!(await isOurs(name))) yield name;
        }
      }
    },
    async *fields(name) {
      let cursor = "0";
      do {
        const [next, flat] = await client.hscan(name, cursor, "COUNT", FIELDS_PER_SCAN);
        for (let index = 0; index < flat.length; index += 2) yield flat.slice(index, index + 2) as [string, string];
        cursor = next;
      } while (cursor !== "0");
    },
    close: () => client.disconnect(),
  };
}
