import type { QueueSite } from "./served-queue.ts";
import { hasWork } from "./usage.ts";

const VISITS_AT_ONCE = 20;

/**
 * The empty queues that have no runner here, and that the backend still lists: another engine consumes them, they
 * keep results, or the adapter cannot drop them safely. They are visited in turn, for work that nobody announced.
 */
export class RestingQueues {
  /** The next to be visited comes first. */
  readonly names = new Set<string>();
  readonly #site: QueueSite;
  readonly #wake: (queue: string) => void;

  constructor(site: QueueSite, wake: (queue: string) => void) {
    this.#site = site;
    this.#wake = wake;
  }

  add(queue: string): Promise<void> {
    this.names.add(queue);
    return this.visit(queue);
  }

  async visitSome(): Promise<void> {
    await Promise.all([...this.names].slice(0, VISITS_AT_ONCE).map((queue) => this.visit(queue)));
  }

  async visit(queue: string): Promise<void> {
    const { backend, settings } = this.#site;
    const { inspect } = backend.adapter;
    if (!this.names.delete(queue)) return;
    this.names.add(queue);
    let stats = await inspect?.stats({ queue });
    // A rate limit's count goes with the queue.
    const { rate_limit, per_key } = settings.of(queue);
    const isWindowOver =
      (stats?.idleMs ?? Infinity) >= Math.max(rate_limit?.perMs ?? 0, per_key?.rate_limit?.perMs ?? 0);
    if (stats && !hasWork(stats) && stats.consumers === 0 && isWindowOver && inspect?.removeIfUnused) {
      await inspect.removeIfUnused({ queue });
      stats = await inspect.stats({ queue });
    }
    if (!stats) this.names.delete(queue);
    else if (hasWork(stats)) this.#wake(queue);
  }
}
