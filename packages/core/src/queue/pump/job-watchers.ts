const FIRST_POLL_MS = 2;
const SLOWEST_POLL_MS = 500;

/** Tells those who wait for a job when to look at it again. */
export class JobWatchers {
  /** By inbox key, then job id. */
  readonly #listeners = new Map<string, Map<string, Set<() => void>>>();
  readonly #polls: boolean;

  /** `polls` covers changes made by other engines, with a lag of a quarter of the time waited. */
  constructor(polls: boolean) {
    this.#polls = polls;
  }

  watch(inbox: string, id: string, listener: () => void): () => void {
    const byId = this.#listeners.get(inbox) ?? new Map<string, Set<() => void>>();
    const listeners = byId.get(id) ?? new Set<() => void>();
    this.#listeners.set(inbox, byId.set(id, listeners.add(listener)));
    let timer: NodeJS.Timeout | undefined;
    const pollAfter = (ms: number): void => {
      timer = setTimeout(() => {
        pollAfter(Math.min(ms * 1.25, SLOWEST_POLL_MS));
        listener();
      }, ms).unref();
    };
    if (this.#polls) pollAfter(FIRST_POLL_MS);
    return () => {
      clearTimeout(timer);
      if (!listeners.delete(listener)) return;
      if (listeners.size === 0) byId.delete(id);
      if (byId.size === 0) this.#listeners.delete(inbox);
    };
  }

  notify(inbox: string, id: string): void {
    const listeners = this.#listeners.get(inbox)?.get(id);
    if (listeners) for (const listener of [...listeners]) listener();
  }

  notifyAll(inbox: string): void {
    for (const id of [...(this.#listeners.get(inbox)?.keys() ?? [])]) this.notify(inbox, id);
  }
}
