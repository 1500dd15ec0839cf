import {
  type DeadJob,
  type DeadLetters,
  EngineError,
  type Inbox,
  inboxKey,
  type Page,
  type PageRequest,
} from "@iii-ts/core";
import { KeyedTurns } from "@iii-ts/core/adapter";
import type { RabbitMqContext } from "../context.ts";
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
  /** By `inboxKey`. Counts take turns with scans, during which the broker does not count the dead letters. */
  readonly turns: KeyedTurns = new KeyedTurns();
  readonly #context: RabbitMqContext;

  constructor(context: RabbitMqContext) {
    this.#context = context;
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
      const index = page.findIndex((listed) => listed.position < position);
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
    await this.#context.read("list dead letters", () => this.#scan(inbox, visit, false));
    return { items: page.map(({ job }) => job), cursor: hasMore ? page.at(-1)?.position : undefined };
  }

  redrive(inbox: Inbox, ids: readonly string[] | "all"): Promise<number> {
    return this.#remove("redrive dead letters", inbox, ids, ({ head, body }) => {
      const fresh: Head = { ...head, attempts: 0, interruptions: 0, runAt: undefined, death: undefined };
      return this.#context.placer.put(inbox, { head: fresh, body });
    });
  }

  discard(inbox: Inbox, ids: readonly string[] | "all"): Promise<number> {
    return this.#remove("discard dead letters", inbox, ids, async () => {});
  }

  #remove(action: string, inbox: Inbox, ids: readonly string[] | "all", take: Visit): Promise<number> {
    const chosen = ids === "all" ? undefined : new Set(ids);
    const visit: Visit = (letter) => (!chosen || chosen.has(letter.head.id) ? take(letter) : undefined);
    return this.#context.change(action, () => this.#scan(inbox, visit, !chosen));
  }

  async #scan(inbox: Inbox, visit: Visit, removesAll: boolean): Promise<number> {
    if (!this.#context.catalog.find(inbox)) return 0;
    return this.turns.take(inboxKey(inbox), () => scan(this.#context, inbox, visit, removesAll));
  }
}
