import { ignore, stringifyJson } from "@iii-ts/core/protocol";
import type { Heartbeat, RosterStore } from "./roster-store.ts";

/** Only for clearing up after an engine that died: a report counts for as long as a heartbeat names it. */
const LIFETIME_MS = 5 * 60_000;
/** After describing itself, a report rests for this many times as long. So a large one takes a small share of the CPU. */
const REST_FACTOR = 50;
const LONGEST_REST_MS = 2000;

interface Copy<Content> {
  revision: number;
  content?: Content;
  loading?: Promise<void>;
}

/** One thing that every engine says about itself. It is written when it changes, and read when somebody asks. */
export class Report<Content> {
  readonly name: string;
  readonly #describe: () => Content;
  readonly #copies = new Map<string, Copy<Content>>();
  #stored: { text: string; revision: number; at: number } | undefined;
  #latestRevision = 0;
  #restsUntil = 0;
  #described: Content | undefined;

  /** `describe` may give the same object as before, to say that nothing has changed. */
  constructor(name: string, describe: () => Content) {
    this.name = name;
    this.#describe = describe;
  }

  /** That of the stored copy, if there is one. */
  get revision(): number | undefined {
    return this.#stored?.revision;
  }

  /** `now` is the store's time. */
  async publish(store: RosterStore, now: number): Promise<void> {
    const stored = this.#stored;
    const isKept = stored !== undefined && now - stored.at < LIFETIME_MS / 2;
    const startedAt = performance.now();
    if (isKept && startedAt < this.#restsUntil) return;
    const content = this.#describe();
    if (isKept && content === this.#described) return;
    const text = stringifyJson(content);
    this.#described = content;
    this.#restsUntil = startedAt + Math.min((performance.now() - startedAt) * REST_FACTOR, LONGEST_REST_MS);
    if (isKept && text === stored.text) return;
    // If the write fails, other engines must not take the earlier copy for current.
    this.#stored = undefined;
    await store.putReport(this.name, text, now + LIFETIME_MS);
    this.#stored = { text, revision: ++this.#latestRevision, at: now };
  }

  /** Has the next `publish` write it, changed or not. */
  withdraw(): void {
    this.#stored = undefined;
    this.#described = undefined;
  }

  /** Brings the copy of another engine's report up to the revision that its heartbeat names. Never rejects. */
  async load(store: RosterStore, { engine, reports }: Heartbeat): Promise<void> {
    const copy = this.#copies.get(engine.id) ?? { revision: 0 };
    const revision = reports[this.name] ?? 0;
    this.#copies.set(engine.id, copy);
    await copy.loading;
    if (revision <= copy.revision) return;
    copy.loading ??= store
      .report(engine.id, this.name)
      .then((content) => content !== undefined && Object.assign(copy, { content, revision }), ignore)
      .then(() => {
        copy.loading = undefined;
      });
    await copy.loading;
  }

  /** The latest copy that was loaded. */
  copyOf({ engine, reports }: Heartbeat): { content: Content | undefined; isCurrent: boolean } {
    const copy = this.#copies.get(engine.id);
    return { content: copy?.content, isCurrent: (copy?.revision ?? 0) >= (reports[this.name] ?? Infinity) };
  }

  forget(engineId: string): void {
    this.#copies.delete(engineId);
  }
}
