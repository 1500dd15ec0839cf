import type { Engine, JsonText, Key, NewJob, Subscription } from "@iii-ts/core";
import { ignore, type JournalEntry, MIB, parseJson, type RunAddress } from "@iii-ts/core/protocol";
import type { Draft, DurableStore } from "@iii-ts/store";
import { CHORE_FUNCTION, type Chore } from "./chore.ts";
import { type Head, runNotFound } from "./head.ts";
import { decodeHead } from "./head-codec.ts";
import { keys, seqIn } from "./keys.ts";
import { type OpenWait, RunDraft, type RunPlace, timerIdOf } from "./run-draft.ts";
import { type Watch, Watchers } from "./watchers.ts";

const PAGE_ENTRIES = 1000;
/** Removing a timer costs a write, which is worth it only if the timer would stay for long. */
const STALE_TIMER_MS = 60_000;

export interface HomeOptions {
  engine: Engine;
  retentionMs: number;
  /** Hears of each change to a run, once it is durable. */
  onChange(run: RunDraft): void;
}

/** The runs under one tag, with their inboxes. */
export class Home implements RunPlace {
  readonly store: DurableStore;
  readonly tag: string | undefined;
  readonly retentionMs: number;
  readonly #options: HomeOptions;
  readonly #watchers: Watchers;
  readonly #inboxes = new Map<string, Subscription>();

  constructor(store: DurableStore, tag: string | undefined, options: HomeOptions) {
    this.store = store;
    this.tag = tag;
    this.retentionMs = options.retentionMs;
    this.#options = options;
    this.#watchers = new Watchers(options.engine);
  }

  /** Where a workflow's runs wait for a worker. */
  inboxOf(workflow: string): Subscription {
    const inbox = this.#inboxes.get(workflow) ?? this.store.inboxOf(workflow);
    this.#inboxes.set(workflow, inbox);
    return inbox;
  }

  choreJob(chore: Chore, options?: Pick<NewJob, "runAt" | "group">): NewJob {
    return this.store.ownJob(this.inboxOf(CHORE_FUNCTION), chore, options);
  }

  headKeyOf(address: RunAddress): Key {
    return this.store.keyOf(keys.head(address));
  }

  keysOf(address: RunAddress, others: readonly string[]): Key[] {
    return [this.headKeyOf(address), ...others.map((key) => this.store.keyOf(key))];
  }

  runIn(draft: Draft, address: RunAddress, headKey: Key = this.headKeyOf(address)): RunDraft | undefined {
    const stored = draft.get(headKey)?.value;
    return stored === undefined ? undefined : new RunDraft(this, draft, address, headKey, decodeHead(stored), stored);
  }

  /** Changes a run, or throws `RUN_NOT_FOUND`. `others` are the keys that `apply` reads beside the head. */
  async change<T>(address: RunAddress, others: readonly string[], apply: (run: RunDraft) => T): Promise<T> {
    const changed = await this.changeIfKept(address, others, apply);
    if (changed) return changed.value;
    throw runNotFound(address);
  }

  async changeIfKept<T>(
    address: RunAddress,
    others: readonly string[],
    apply: (run: RunDraft) => T,
  ): Promise<{ value: T } | undefined> {
    const { value: changed } = await this.store.submit({
      keys: this.keysOf(address, others),
      apply: (draft) => {
        const run = this.runIn(draft, address);
        if (!run) return undefined;
        const value = apply(run);
        run.save();
        return { run, value };
      },
    });
    if (changed) this.announce(changed.run);
    return changed;
  }

  /** Call it for each saved draft, once that is durable. */
  announce(run: RunDraft): void {
    this.#watchers.notify(run.headKey.key, run.head);
    this.#options.onChange(run);
    for (const { until = 0, seq } of run.closed) {
      if (until - run.now < STALE_TIMER_MS) continue;
      const id = timerIdOf({ uid: run.head.uid, seq });
      this.store.outbox.control.cancel(this.inboxOf(CHORE_FUNCTION), id).catch(ignore);
    }
  }

  /** From one snapshot. */
  async read(...wanted: string[]): Promise<(JsonText | undefined)[]> {
    const declared = wanted.map((key) => this.store.keyOf(key));
    const apply = (draft: Draft): (JsonText | undefined)[] => declared.map((key) => draft.get(key)?.value);
    return (await this.store.submit({ keys: declared, apply })).value;
  }

  async head(address: RunAddress): Promise<Head | undefined> {
    const [text] = await this.read(keys.head(address));
    return text === undefined ? undefined : decodeHead(text);
  }

  watch(address: RunAddress, watch: Pick<Watch, "isOver" | "timeoutMs" | "caller">): ReturnType<Watchers["until"]> {
    const isShared = this.store.outbox.guarantees?.shared ?? false;
    return this.#watchers.until({ key: keys.head(address), read: () => this.head(address), isShared, ...watch });
  }

  /** The texts of the entries from `from`, and below `to`, as far as one page goes. */
  async page(uid: string, from: number, to: number): Promise<{ texts: JsonText[]; next: number }> {
    if (from >= to) return { texts: [], next: from };
    const { entries, after } = await this.store.scan({
      prefix: keys.entry(uid),
      after: from > 0 ? keys.entry(uid, from - 1) : undefined,
      limit: Math.min(to - from, PAGE_ENTRIES),
      maxBytes: MIB,
    });
    const texts = entries.filter(({ key }) => seqIn(key) < to).map(({ value }) => value);
    return { texts, next: after === undefined ? to : Math.min(seqIn(after) + 1, to) };
  }

  async *entries({ uid, length }: Head): AsyncGenerator<JournalEntry> {
    for (let from = 0; from < length; ) {
      const { texts, next } = await this.page(uid, from, length);
      for (const text of texts) yield parseJson(text) as JournalEntry;
      from = next;
    }
  }

  /** Up to `limit` of them, oldest first. */
  async openWaits({ uid, waits }: Head, limit: number): Promise<OpenWait[]> {
    if (waits === 0) return [];
    const { entries } = await this.store.scan({ prefix: keys.wait(uid), limit, maxBytes: MIB });
    return entries.map(({ value }) => parseJson(value) as OpenWait).sort((a, b) => a.seq - b.seq);
  }
}
