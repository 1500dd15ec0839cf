import { compareKeys, type JsonText } from "@iii-ts/core";
import { stringifyJson } from "@iii-ts/core/protocol";
import { isAbsent } from "./failures.ts";
import type { RemoteEngine } from "./remote-engine.ts";

type Entries = AsyncGenerator<{ key: string; value: JsonText }>;

interface ScanPage {
  entries: { key: string; value: unknown }[];
  cursor?: string;
}

const PAGE_SIZE = 1000;
const READS_AT_ONCE = 16;

/** A reply without a result stands for a missing key. */
export function textOf(result: unknown): JsonText | undefined {
  return result === undefined ? undefined : stringifyJson(result);
}

/** `state::list` would not do, because it gives no keys. */
async function* keyByKey(remote: RemoteEngine, scope: string, prefix: string): Entries {
  const listed = await remote.call<{ keys: string[] }>("read", "state::list_keys", { scope, prefix });
  const keys = listed.keys.filter((key) => key.startsWith(prefix)).sort(compareKeys);
  for (let start = 0; start < keys.length; start += READS_AT_ONCE) {
    const reads = keys
      .slice(start, start + READS_AT_ONCE)
      .map(async (key) => ({ key, value: textOf(await remote.call("read", "state::get", { scope, key })) }));
    for (const { key, value } of await Promise.all(reads)) if (value !== undefined) yield { key, value };
  }
}

export async function* listEntries(remote: RemoteEngine, scope: string, prefix: string): Entries {
  let cursor: string | undefined;
  do {
    let page: ScanPage;
    try {
      page = await remote.call("read", "state::scan", { scope, prefix, cursor, limit: PAGE_SIZE });
    } catch (error) {
      if (cursor !== undefined || !isAbsent(error)) throw error;
      return yield* keyByKey(remote, scope, prefix);
    }
    for (const { key, value } of page.entries) yield { key, value: stringifyJson(value) };
    cursor = page.cursor;
  } while (cursor !== undefined);
}
