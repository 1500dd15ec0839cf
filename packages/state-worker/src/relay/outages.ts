/** How long after a failed hand-over transactions stop waiting for theirs. */
const MEMORY_MS = 5000;

/** The queues and topics to which a hand-over has just failed. */
export class Outages {
  readonly #timers = new Map<string, NodeJS.Timeout>();

  has(destination: string): boolean {
    return this.#timers.has(destination);
  }

  /** Returns false if the outage was known already. */
  begin(destination: string): boolean {
    if (this.#timers.get(destination)?.refresh()) return false;
    this.#timers.set(destination, setTimeout(() => this.end(destination), MEMORY_MS).unref());
    return true;
  }

  end(destination: string): void {
    clearTimeout(this.#timers.get(destination));
    this.#timers.delete(destination);
  }
}
