import { MIB } from "@iii-ts/protocol";
import type { Execution } from "../replay/execution.ts";

const MOST_RUNS = 1000;
const MOST_BYTES = 64 * MIB;
const KEPT_MS = 30_000;

/** The executions of runs that have just begun to wait. One that comes back in time goes on without a replay. */
export class Resting {
  /** By journal, oldest first. */
  readonly #kept = new Map<string, { execution: Execution; bytes: number; timer: NodeJS.Timeout }>();
  #bytes = 0;

  keep(execution: Execution): void {
    const { uid, bytes } = execution.journal;
    this.take(uid);
    this.#kept.set(uid, { execution, bytes, timer: setTimeout(() => this.take(uid), KEPT_MS).unref() });
    this.#bytes += bytes;
    for (const oldest of this.#kept.keys()) {
      if (this.#kept.size <= MOST_RUNS && this.#bytes <= MOST_BYTES) break;
      this.take(oldest);
    }
  }

  take(uid: string): Execution | undefined {
    const kept = this.#kept.get(uid);
    if (!kept) return undefined;
    this.#kept.delete(uid);
    this.#bytes -= kept.bytes;
    clearTimeout(kept.timer);
    return kept.execution;
  }
}
