import { type Commit, EngineError, type Entry, type Key, type Transactional } from "@iii-ts/core";
import { LIMITS } from "@iii-ts/core/protocol";
import { keyId } from "@iii-ts/core/worker";
import type { Pending } from "./batch.ts";
import type { Cell } from "./staged-draft.ts";
import type { ChangeObserver } from "./submission.ts";

export const ROUND_BYTES: number = LIMITS.valueBytes;
/** How much a round may read when its first mutation has several keys. */
const TRANSACTION_BYTES = LIMITS.messageBytes;

/** What one round has read. */
export interface Snapshot {
  now: number;
  /** By key id. It may stop short of the last mutations' keys. */
  cells: Map<string, Cell>;
  epochCheck: Commit["checks"][number] | undefined;
  /** Has a new version whenever an engine has claimed a turn. */
  claimsChange: Entry | undefined;
}

/** Reads the mutations' keys, and brings the observer's rules up to the same moment. */
export async function readSnapshot(
  store: Pick<Transactional, "read">,
  taken: readonly Pending[],
  observer: ChangeObserver | undefined,
  claimsChangeKey: Key | undefined,
): Promise<Snapshot> {
  const wanted = new Map<string, Key>();
  for (const key of [observer?.epochKey, claimsChangeKey]) if (key) wanted.set(keyId(key), key);
  for (const { mutation, links } of taken) {
    mutation.keys.forEach((key, index) => void wanted.set(links[index] as string, key));
  }
  const maxBytes = (taken[0]?.mutation.keys.length ?? 0) > 1 ? TRANSACTION_BYTES : ROUND_BYTES;
  const { now, entries } = await store.read([...wanted.values()], maxBytes);
  const cells = new Map<string, Cell>();
  for (const [id, key] of wanted) {
    if (cells.size === entries.length) break;
    const stored = entries[cells.size];
    cells.set(id, { key, stored, current: stored });
  }
  const claimsChange = claimsChangeKey && cells.get(keyId(claimsChangeKey))?.stored;
  if (!observer) return { now, cells, epochCheck: undefined, claimsChange };
  await observer.refresh(entries[0]);
  return { now, cells, epochCheck: { version: entries[0]?.version ?? null, ...observer.epochKey }, claimsChange };
}

export function tooMuchToRead(): EngineError {
  return new EngineError(
    "TRANSACTION_TOO_LARGE",
    `The keys of this transaction hold more than the limit of ${TRANSACTION_BYTES} bytes. Split it.`,
  );
}
