import { MIB } from "@iii-ts/protocol";
import type { Entry, ScanRequest, Transactional } from "./adapter.ts";

export type ScannedEntry = Entry & { key: string };

/** One page without its expired entries. `after` continues the scan, and is absent at its end. */
export async function scanPage(
  store: Pick<Transactional, "scan">,
  scope: string,
  request: ScanRequest,
): Promise<{ entries: ScannedEntry[]; after?: string }> {
  const { now, entries, more } = await store.scan(scope, request);
  return {
    entries: entries.filter(({ expiresAt }) => expiresAt === undefined || expiresAt > now),
    after: more ? entries.at(-1)?.key : undefined,
  };
}

export async function* scanAll(
  store: Pick<Transactional, "scan">,
  scope: string,
  prefix: string,
): AsyncGenerator<ScannedEntry> {
  let after: string | undefined;
  do {
    const page = await scanPage(store, scope, { prefix, after, limit: 1000, maxBytes: MIB });
    yield* page.entries;
    after = page.after;
  } while (after !== undefined);
}
