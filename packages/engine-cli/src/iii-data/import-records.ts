import type { AdapterKind } from "@iii-ts/core";
import type { OpenEntry } from "@iii-ts/maintenance";
import type { Part } from "./places.ts";

export const KIND_OF: Readonly<Record<Part, AdapterKind>> = { state: "state", streams: "state", jobs: "queue" };
export const PARTS = Object.keys(KIND_OF) as Part[];

/**
 * Every backend of a part's kind gets this before an import first writes. Once all is verified, it is finished in those
 * that got the data, and leaves the others. No engine starts in between, and no import writes afterwards.
 * Backups and migrations carry it along.
 */
export interface ImportRecord {
  /** Of iii's data. */
  digest: string;
  finishedAt?: number;
}

function nameOf(part: Part): string {
  return `import/${part}`;
}

export function entriesFor(part: Part, entries: readonly OpenEntry[]): OpenEntry[] {
  return entries.filter(({ backend }) => backend.kind === KIND_OF[part]);
}

/** An unfinished one counts before a finished one. */
export async function readRecord(part: Part, entries: readonly OpenEntry[]): Promise<ImportRecord | undefined> {
  const found: ImportRecord[] = [];
  for (const { queue } of entriesFor(part, entries)) {
    const text = (await queue?.records?.list(nameOf(part)))?.get(nameOf(part));
    if (text !== undefined) found.push(JSON.parse(text));
  }
  return found.find(({ finishedAt }) => !finishedAt) ?? found[0];
}

export async function writeRecord(part: Part, entries: readonly OpenEntry[], record?: ImportRecord): Promise<void> {
  for (const { queue } of entriesFor(part, entries)) await queue?.records?.put(nameOf(part), JSON.stringify(record));
}
