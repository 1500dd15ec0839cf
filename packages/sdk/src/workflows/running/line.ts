import { randomBytes } from "node:crypto";
import {
  type ActivationJob,
  type Claim,
  type Commit,
  type Committed,
  codeOf,
  type JournalEntry,
  type JournalPage,
} from "@iii-ts/protocol";
import type { Abortable } from "../../handlers/abortable.ts";
import { type Base, isOutage, pause } from "../../typed/base.ts";

/** An owner's token is short, because every step sends it and stores it. */
const OWNER_PREFIX = randomBytes(9).toString("base64url");
let ownersMade = 0;

/** How far a journal has been read, and who takes its further entries. */
export interface Reader {
  readonly journal: { seen: number; bytes: number };
  add(entry: JournalEntry): void;
}

/** An engine or a store that cannot be reached now, or cannot tell what it did. */
function isPassing(error: unknown): boolean {
  // The state functions report their backend's failure as the reason under a code of iii's.
  const code = codeOf(error)?.endsWith("_ERROR") ? Object(error).reason : codeOf(error);
  return isOutage(error) || ["NOT_APPLIED", "OUTCOME_UNKNOWN", "OVERLOADED", "BUFFER_FULL"].includes(code);
}

/** One owner's calls about one run. Each may be repeated, and is, through any outage, until its job is aborted. */
export class Line {
  readonly #base: Base;
  readonly #handling: Abortable;
  readonly #run: { workflow: string; id: string; uid: string };
  readonly #job: string;
  readonly #owner = OWNER_PREFIX + (ownersMade++).toString(36);
  #commits = 0;
  #isClosed = false;

  constructor(base: Base, workflow: string, { id, uid, job }: ActivationJob, handling: Abortable) {
    this.#base = base;
    this.#handling = handling;
    this.#run = { workflow, id, uid };
    this.#job = job;
  }

  /** Nothing if the job is stale. Otherwise `reader` has every entry by then. */
  async claim(reader: Reader): Promise<Claim | null> {
    const claim = await this.call<Claim | null>("workflow::claim", this.#owning(reader, { job: this.#job }));
    if (!claim) return null;
    reader.journal.bytes = claim.bytes;
    take(reader, claim);
    await this.#readTo(reader, claim.length);
    return claim;
  }

  async commit(reader: Reader, commit: Commit): Promise<Committed> {
    const request = Object.assign(this.#owning(reader, commit), { number: ++this.#commits });
    const reply = await this.call<Committed>("workflow::commit", request);
    if (reply.from > reader.journal.seen) await this.#readTo(reader, reply.from);
    reader.journal.bytes = reply.bytes;
    take(reader, reply);
    return reply;
  }

  /** Tells whether there is news. */
  listen(reader: Reader): Promise<boolean> {
    return this.call("workflow::listen", this.#owning(reader, {}));
  }

  follow(step: string): Promise<void> {
    return this.call("workflow::follow", { ...this.#run, step });
  }

  async call<Result>(functionId: string, payload: unknown): Promise<Result> {
    for (let failures = 1; ; failures++) {
      this.#handling.throwIfAborted();
      try {
        return await this.#base.call(functionId, payload);
      } catch (error) {
        if (!isPassing(error) || this.#isClosed) throw error;
        await pause(failures + 4, 1000);
      }
    }
  }

  /** Whether an error means that the run is no longer this owner's. */
  isOver(error: unknown): boolean {
    return this.#handling.abortReason !== undefined || codeOf(error) === "FENCED";
  }

  close(): void {
    this.#isClosed = true;
  }

  #owning({ journal }: Reader, fields: object): object {
    const { workflow, id, uid } = this.#run;
    return Object.assign({ workflow, id, uid, owner: this.#owner, seen: journal.seen }, fields);
  }

  async #readTo(reader: Reader, to: number): Promise<void> {
    const { journal } = reader;
    while (journal.seen < to)
      take(reader, await this.call("workflow::journal", { ...this.#run, from: journal.seen, to }));
  }
}

function take(reader: Reader, { entries, next }: JournalPage): void {
  for (const entry of entries) reader.add(entry);
  reader.journal.seen = next;
}
