import { type AdapterKind, EngineError, type Snapshot, z } from "@iii-ts/core";
import { type Backend, endsWithEngine } from "@iii-ts/core/worker";

export interface BackupContents {
  /** In the order of the config. */
  files: { kind: AdapterKind; bytes: number; sha256: string }[];
  /** The backends that have to be backed up by their own means, as `redis (state)`. */
  omitted: string[];
}

/** For contents that come from a file or from an engine. The names of a backup's files are made from them. */
export const backupContents: z.ZodType<BackupContents> = z.object({
  files: z.array(z.object({ kind: z.enum(["state", "queue"]), bytes: z.int().min(1), sha256: z.string() })).min(1),
  omitted: z.array(z.string()),
});

export interface Backup {
  contents: BackupContents;
  /** `file` is a position in `contents.files`. */
  read(file: number, offset: number, length: number): Promise<Buffer>;
  release(): Promise<void>;
}

/**
 * Gives the files of all backends at one instant, which is what a crash at that instant would have left.
 * No order of separate copies would do: the relay moves jobs from state to a queue, and a handler's write moves
 * their effects back, so either order misses work that crosses in between.
 * Without `filesOnly`, it refuses backends that keep data which the backup would lack.
 */
export async function takeBackup(backends: readonly Backend[], filesOnly: boolean): Promise<Backup> {
  const omitted = backends
    .filter(({ shard }) => !shard?.index)
    .filter(({ adapter }) => !adapter.snapshot && !endsWithEngine(adapter.guarantees))
    .map(({ name, kind }) => `${name} (${kind})`);
  if (!backends.some(({ adapter }) => adapter.snapshot)) {
    throw new EngineError("UNSUPPORTED", "This engine keeps nothing in files. Back its servers up with their tools.");
  }
  if (omitted.length > 0 && !filesOnly) {
    throw new EngineError(
      "UNSUPPORTED",
      `The backup would lack what is in ${omitted.join(" and ")}. To copy the files alone, add --files-only.`,
    );
  }
  const taking = backends
    .filter(({ adapter }) => adapter.snapshot)
    .map(async ({ kind, adapter }) => ({ kind, snapshot: (await adapter.snapshot?.()) as Snapshot }));
  const release = async (): Promise<void> =>
    void (await Promise.allSettled(taking.map(async (taken) => (await taken).snapshot.release())));
  const taken = await Promise.all(taking).catch(async (error) => {
    await release();
    throw error;
  });
  return {
    contents: { files: taken.map(({ kind, snapshot: { bytes, sha256 } }) => ({ kind, bytes, sha256 })), omitted },
    async read(file, offset, length) {
      if (!taken[file]) throw new EngineError("deserialization_error", `file: This backup has no file ${file}.`);
      return taken[file].snapshot.read(offset, length);
    },
    release,
  };
}
