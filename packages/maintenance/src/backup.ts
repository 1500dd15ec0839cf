import { type AdapterKind, EngineError, type Snapshot } from "@iii-ts/core";
import { type Backend, endsWithEngine } from "@iii-ts/core/worker";

export interface BackupContents {
  /** In the order of the config. */
  files: { kind: AdapterKind; bytes: number; sha256: string }[];
  /** The backends that have to be backed up by their own means, as `redis (state)`. */
  omitted: string[];
}

/**
 * The files of all backends at one instant, which is what a crash at that instant would have left.
 * No order of separate copies would do: the relay moves jobs from state to a queue, and a handler's write moves
 * their effects back, so either order misses work that crosses in between.
 */
export class Backup {
  readonly contents: BackupContents;
  readonly #snapshots: Snapshot[];

  /** Without `filesOnly`, refuses backends that keep data which the backup would lack. */
  static async take(backends: readonly Backend[], filesOnly: boolean): Promise<Backup> {
    const included = backends.filter(({ adapter }) => adapter.snapshot);
    const omitted = backends
      .filter(({ adapter }) => !adapter.snapshot && !endsWithEngine(adapter.guarantees))
      .map(({ name, kind }) => `${name} (${kind})`);
    if (included.length === 0) {
      throw new EngineError("UNSUPPORTED", "This engine keeps nothing in files. Back its servers up with their tools.");
    }
    if (omitted.length > 0 && !filesOnly) {
      throw new EngineError(
        "UNSUPPORTED",
        `The backup would lack what is in ${omitted.join(" and ")}. To copy the files alone, add --files-only.`,
      );
    }
    const taking = included.map(async ({ adapter }) => adapter.snapshot?.() as Promise<Snapshot>);
    try {
      const snapshots = await Promise.all(taking);
      const files = included.map(({ kind }, index) => {
        const { bytes, sha256 } = snapshots[index] as Snapshot;
        return { kind, bytes, sha256 };
      });
      return new Backup({ files, omitted }, snapshots);
    } catch (error) {
      await Promise.allSettled(taking.map(async (snapshot) => (await snapshot).release()));
      throw error;
    }
  }

  private constructor(contents: BackupContents, snapshots: Snapshot[]) {
    this.contents = contents;
    this.#snapshots = snapshots;
  }

  /** `file` is a position in `contents.files`. */
  async read(file: number, offset: number, length: number): Promise<Buffer> {
    const snapshot = this.#snapshots[file];
    if (!snapshot) throw new EngineError("deserialization_error", `file: This backup has no file ${file}.`);
    return snapshot.read(offset, length);
  }

  async release(): Promise<void> {
    await Promise.allSettled(this.#snapshots.map((snapshot) => snapshot.release()));
  }
}
