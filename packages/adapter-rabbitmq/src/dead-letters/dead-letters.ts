import {
  type DeadJob,
  type DeadLetters,
  EngineError,
  type Inbox,
  inboxKey,
  type Page,
  type PageRequest,
} from "@iii-ts/core";
import { ignore } from "@iii-ts/core/protocol";
import type { Backend } from "../backend.ts";
import { type Envelope, type Head, toJob } from "../jobs/envelope.ts";
import { scan, type Visit } from "./scan.ts";

const UNKNOWN_DEATH: NonNullable<Head["death"]> = { error: "null", at: 0, sequence: 0 };
const CURSOR = /^\d{16}\.\d{16}\./;

/** Sorts as deaths happened, and serves as a cursor. */
function positionOf({ head: { id, death = UNKNOWN_DEATH } }: Envelope): string {
  return `${String(death.at).padStart(16, "0")}.${String(death.sequence).padStart(16, "0")}.${id}`;
}

function toDeadJob(letter: Envelope): DeadJob {
  const { error, at } = letter.head.death ?? UNKNOWN_DEATH;
  return { ...toJob(letter), error, failedAt: at };
}

export class RabbitMqDeadLetters implements DeadLetters {
  readonly #backend: Backend;
  readonly #lastScans = new Map<string, Promise<void>>();

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  /** Holds no more than one page at any moment of the scan. */
  async list(inbox: Inbox, { cursor, limit, maxBytes }: PageRequest): Promise<Page<DeadJob>> {
    if (cursor !== undefined && !CURSOR.test(cursor)) {
      throw new EngineError("INVALID_CURSOR", "This is not the cursor of a page of dead letters. Start without one.");
    }
    const page: { position: string; job: DeadJob }[] = [];
    let bytes = 0;
    let hasMore = false;
    const visit: Visit = (letter) => {
      const position = positionOf(letter);
      if (cursor !== undefined && position >= cursor) return undefined;
      const last = page.at(-1);
      if (hasMore && last && position < last.position) return undefined;
      const job = toDeadJob(letter);
      const index = page.findIndex((entry) => entry.position < position);
      page.splice(index < 0 ? page.length : index, 0, { position, job });
      bytes += job.body.length;
      const lastBytes = (): number => page.at(-1)?.job.body.length ?? 0;
      while (page.length > limit || (page.length > 1 && bytes - lastBytes() >= maxBytes)) {
        bytes -= lastBytes();
        page.pop();
        hasMore = true;
      }
      return undefined;
    };
    await this.#backend.read("list dead letters", () => this.#scan(inbox, visit, false));
    return { items: page.map(({ job }) => job), cursor: hasMore ? page.at(-1)?.position : undefined };
  }

  redrive(inbox: Inbox, ids: readonly string[] | "all"): Promise<number> {
    return this.#remove("redrive dead letters", inbox, ids, ({ head, body }) => {
      const fresh: Head = { ...head, attempts: 0, interruptions: 0, runAt: undefined, death: undefined };
      return this.#backend.router.put(inbox, { head: fresh, body });
    });
  }

  discard(inbox: Inbox, ids: readonly string[] | "all"): Promise<number> {
    return this.#remove("discard dead letters", inbox, ids, async () => {});
  }

  /** Runs `work` between this engine's scans of the inbox, during which the broker does not count its dead letters. */
  betweenScans<T>(inbox: Inbox, work: () => Promise<T>): Promise<T> {
    const key = inboxKey(inbox);
    const result = this.#lastScans.get(key)?.then(work) ?? work();
    const ended = result.then(ignore, ignore).then(() => {
      if (this.#lastScans.get(key) === ended) this.#lastScans.delete(key);
    });
    this.#lastScans.set(key, ended);
    return result;
  }

  #remove(action: string, inbox: Inbox, ids: readonly string[] | "all", take: Visit): Promise<number> {
    const chosen = ids === "all" ? undefined : new Set(ids);
    const visit: Visit = (letter) => (!chosen || chosen.has(letter.head.id) ? take(letter) : undefined);
    return this.#backend.change(action, () => this.#scan(inbox, visit, !chosen));
  }

  async #scan(inbox: Inbox, visit: Visit, removesAll: boolean): Promise<number> {
    if (!this.#backend.catalog.find(inbox)) return 0;
    return this.betweenScans(inbox, () => scan(this.#backend, inbox, visit, removesAll));
  }
}
