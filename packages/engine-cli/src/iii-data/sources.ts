import { createHash } from "node:crypto";
import { opendirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type * as RedisTools from "@iii-ts/adapter-redis/maintenance";
import type { JsonText } from "@iii-ts/protocol";
import { importTools } from "../packages/import-package.ts";
import { IndexFile, indexNameOf, withIndexFile } from "./index-file.ts";
import type { Part, Place } from "./places.ts";

/** iii's unit of storage: a scope of state, a group of a stream, a job, or the lists of all queues. */
export interface Index {
  name: string;
  /** The path of its file, or its key in Redis. */
  origin: string;
  members(): Iterable<[string, JsonText]> | AsyncIterable<[string, JsonText]>;
  /** Texts that, in any order, stand for its content. */
  fingerprints(): Iterable<string> | AsyncIterable<string>;
}

/** One part of iii's data in one place. It is only ever read. */
export interface Source {
  part: Part;
  location: string;
  /** Whether the config says to start empty beside it. */
  isIgnored?: boolean;
  indexes(): AsyncGenerator<Index>;
  close?(): void;
}

export const JOB_INDEX = /^queue:(.*):jobs:([^:]+)$/s;
export const QUEUE_LISTS = "_queue_lists";
export const QUEUE_DELAYS = "_queue_sorted_sets";

function partOf(indexName: string): Part {
  if (indexName === QUEUE_LISTS || indexName === QUEUE_DELAYS || JOB_INDEX.test(indexName)) return "jobs";
  return /^stream:.*:/s.test(indexName) ? "streams" : "state";
}

function* filesIn(folder: string): Generator<Index> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
  const listing = opendirSync(folder);
  try {
    for (let entry = listing.readSync(); entry; entry = listing.readSync()) {
      const [name, origin] = [indexNameOf(entry.name), join(folder, entry.name)];
      if (name === undefined || entry.isDirectory()) continue;
      const fingerprints = (): string[] => [withIndexFile(origin, (file) => file.digest())];
      yield { name, origin, members: () => membersIn(origin), fingerprints };
    }
  } finally {
    listing.closeSync();
  }
}

function* membersIn(path: string): Generator<[string, JsonText]> {
  const file = new IndexFile(path);
  try {
    for (const [name, value] of file.json.members()) yield [name, value.text];
  } finally {
    file.close();
  }
}

/** False for a folder that cannot be read, such as a volume's `lost+found`. */
export function holdsFiles(folder: string): boolean {
  try {
    const [first] = filesIn(folder);
    return first !== undefined;
  } catch {
    return false;
  }
}

/** Our relative paths start from the config's folder, and iii's from the working one. */
function folderOf(path: string, baseDir: string): string {
  return [resolve(baseDir, path), resolve(path)].find(holdsFiles) ?? resolve(baseDir, path);
}

async function redisSource(part: Part, settings: unknown, baseDir: string): Promise<Source> {
  const tools = await importTools<typeof RedisTools>("@iii-ts/adapter-redis/maintenance", baseDir);
  const { names, fields, ...hashes } = await tools.openIiiHashes(settings, baseDir);
  async function* fingerprints(key: string): AsyncGenerator<string> {
    for await (const field of fields(key)) yield JSON.stringify(field);
  }
  return {
    ...hashes,
    part,
    async *indexes() {
      for await (const key of names(part === "state" ? "state:*" : "stream:*:*")) {
        const name = key.replace(/^state:/, "");
        yield { name, origin: key, members: () => fields(key), fingerprints: () => fingerprints(key) };
      }
    },
  };
}

/** `places` are all those of the config. Where workers share a folder, only the names of its files tell the parts. */
export async function openSource(place: Place, places: readonly Place[], baseDir: string): Promise<Source> {
  const { part } = place;
  if ("redis" in place) return redisSource(part, place.redis, baseDir);
  const location = folderOf(place.folder, baseDir);
  const sharers = places.filter((other) => "folder" in other && folderOf(other.folder, baseDir) === location);
  const ownerOf = (shape: Part): Part => (sharers.some((other) => other.part === shape) ? shape : "state");
  return {
    part,
    location,
    async *indexes() {
      for (const index of filesIn(location)) if (ownerOf(partOf(index.name)) === part) yield index;
    },
  };
}

export async function holdsData(source: Source): Promise<boolean> {
  for await (const _ of source.indexes()) return true;
  return false;
}

/** The same for the same data, wherever it is and in whatever order it is listed. None if there is none. */
export async function digestOf(sources: readonly Source[]): Promise<string | undefined> {
  let sum = 0n;
  for (const source of sources) {
    for await (const { name, fingerprints } of source.indexes()) {
      for await (const text of fingerprints()) {
        sum += BigInt(`0x${createHash("sha256").update(JSON.stringify(name)).update(text).digest("hex")}`);
      }
    }
  }
  return sum > 0n ? sum.toString(16) : undefined;
}
