import type { JsonText, Key, NewJob } from "@iii-ts/core";
import {
  type ActivationJob,
  hasRunEnded,
  type JournalEntry,
  type JournalEvent,
  parseJson,
  type RecordedError,
  type RunAddress,
  type RunStatus,
  type StepWait,
  stepKeyOf,
  stringifyJson,
} from "@iii-ts/core/protocol";
import { encodeHeaders } from "@iii-ts/jobs";
import type { Draft, DurableStore } from "@iii-ts/store";
import type { Chore } from "./chore.ts";
import { type Head, newUid, type WaitAddress } from "./head.ts";
import { encodeHead } from "./head-codec.ts";
import { keys, WORKER_NAME } from "./keys.ts";

export type OpenWait = JournalEntry<StepWait>;

/** What a draft needs of the place where its run is kept. */
export interface RunPlace {
  readonly store: DurableStore;
  readonly retentionMs: number;
  inboxOf(workflow: string): ReturnType<DurableStore["inboxOf"]>;
  choreJob(chore: Chore, options?: Pick<NewJob, "runAt" | "group">): NewJob;
}

/** What the listener of this worker's jobs is told of each. */
export type JobNote = { wait: WaitAddress } | { run: RunAddress; job: string };

const ABRIDGED_MESSAGE = 500;

export function timerIdOf({ uid, seq }: Pick<WaitAddress, "uid" | "seq">): string {
  return `${uid}.${seq}`;
}

/** One run as one mutation sees and changes it. */
export class RunDraft {
  readonly place: RunPlace;
  readonly draft: Draft;
  readonly address: RunAddress;
  readonly headKey: Key;
  readonly head: Head;
  readonly now: number;
  readonly appended: JsonText[] = [];
  readonly closed: OpenWait[] = [];
  endedSteps = 0;
  /** Absent for a run that is being started. */
  readonly statusBefore: RunStatus | undefined;
  readonly #stored: JsonText | undefined;

  constructor(place: RunPlace, draft: Draft, address: RunAddress, headKey: Key, head: Head, stored?: JsonText) {
    this.place = place;
    this.draft = draft;
    this.address = address;
    this.headKey = headKey;
    this.head = head;
    this.now = Math.floor(draft.now);
    this.statusBefore = stored === undefined ? undefined : head.status;
    this.#stored = stored;
  }

  get hasEnded(): boolean {
    return hasRunEnded(this.head.status);
  }

  /** The mutation must have declared the key. */
  read(key: string): JsonText | undefined {
    return this.draft.get(this.place.store.keyOf(key))?.value;
  }

  /** Gives the entry's text. */
  append(event: JournalEvent): JsonText {
    const { head } = this;
    const seq = head.length++;
    const text = `{"seq":${seq},"at":${this.now},${stringifyJson(event).slice(1)}`;
    this.draft.overwrite(this.place.store.keyOf(keys.entry(head.uid, seq)), text);
    this.appended.push(text);
    if (event.type !== "change") head.bytes += Buffer.byteLength(text);
    head.updatedAt = this.now;
    if (event.type === "result") {
      head.steps++;
      this.endedSteps++;
    }
    return text;
  }

  /** Appends what the run's worker has yet to hear of, and has one continue the run. */
  tell(event: JournalEvent): JsonText {
    this.head.news = this.head.length;
    this.wake();
    return this.append(event);
  }

  wake(): void {
    const { head, address, place } = this;
    if (head.job || head.isQueued || head.status === "paused" || this.hasEnded) return;
    head.status = "running";
    head.job = newUid();
    const payload: ActivationJob = { id: address.id, uid: head.uid, job: head.job };
    const note: JobNote = { run: address, job: head.job };
    const headers = encodeHeaders({
      metadata: { workflow: address.workflow, run_id: address.id },
      listener: { name: WORKER_NAME, note },
      ...head.trace,
    });
    this.draft.enqueue({ headers, ...place.store.ownJob(place.inboxOf(address.workflow), payload), id: head.job });
  }

  /** Fences its worker off, if it has one. */
  release(status: RunStatus): void {
    const { head } = this;
    head.status = status;
    head.updatedAt = this.now;
    head.job = head.owner = head.commit = head.running = undefined;
  }

  leave(chore: Chore, options?: Pick<NewJob, "runAt" | "group">): void {
    this.draft.enqueue(this.place.choreJob(chore, options));
  }

  /** The mutation must have declared the step's wait, as for the next two. */
  waitOf(stepKey: string): OpenWait | undefined {
    const text = this.read(keys.wait(this.head.uid, stepKey));
    return text === undefined ? undefined : (parseJson(text) as OpenWait);
  }

  openWait(event: StepWait): void {
    const wait = this.addressOf({ seq: this.head.length, ...event });
    this.draft.put(this.place.store.keyOf(keys.wait(wait.uid, wait.step)), this.append(event));
    this.head.waits++;
    if (event.until === undefined) return;
    this.draft.enqueue({ ...this.place.choreJob({ do: "wake", wait }, { runAt: event.until }), id: timerIdOf(wait) });
  }

  closeWait(wait: OpenWait): void {
    this.draft.delete(this.place.store.keyOf(keys.wait(this.head.uid, stepKeyOf(wait))));
    this.head.waits--;
    this.closed.push(wait);
  }

  addressOf(wait: StepWait & { seq: number }): WaitAddress {
    return { uid: this.head.uid, step: stepKeyOf(wait), seq: wait.seq, ...this.address };
  }

  /** Appends the entry that pauses or ends the run. */
  stop(status: RunStatus, event: JournalEvent & { error?: RecordedError }): void {
    const { error } = event;
    this.head.outcome = this.head.length;
    this.head.error = error && {
      name: error.name,
      code: error.code,
      message: error.message.slice(0, ABRIDGED_MESSAGE),
    };
    this.append(event);
    this.release(status);
  }

  /** Writes nothing if nothing has changed. */
  save(): void {
    const { head, draft, address, statusBefore } = this;
    const { store } = this.place;
    if (head.status !== statusBefore) {
      head.revision++;
      if (statusBefore) draft.overwrite(store.keyOf(keys.status(statusBefore, address)), undefined);
      draft.overwrite(store.keyOf(keys.status(head.status, address)), "0");
    }
    const text = encodeHead(head);
    if (text !== this.#stored) draft.put(this.headKey, text);
  }
}
