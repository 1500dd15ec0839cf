import { messageOf } from "@iii-ts/core/protocol";
import type { Senders } from "../batch/senders.ts";
import { raiseFormat } from "../connection/data-checks.ts";
import type { RedisContext } from "../context.ts";

/** Takes shards to format 2. Until then, a large body is stored in copies, and a job without its key. */
export class Sharing {
  readonly #context: RedisContext;
  readonly #senders: Senders;
  readonly #allowedAt = new Map<string, number>();

  /** `senders` must be other than those that wait for `allow`. */
  constructor(context: RedisContext, senders: Senders) {
    this.#context = context;
    this.#senders = senders;
  }

  /** Does nothing while an older engine may be attached. Never rejects, since copies do no harm. */
  async allow(tag: string): Promise<void> {
    const { connection, layout, leaseMs, log } = this.#context;
    // After an outage, Redis may have lost the format, and other engines may not be back yet.
    if ((this.#allowedAt.get(tag) ?? -Infinity) > connection.lastFailedAt) return;
    if (performance.now() - connection.lastFailedAt < leaseMs) return;
    try {
      if (!(await raiseFormat(connection, layout, log))) return;
      await this.#senders.call(tag, { name: "raiseFormat", arguments: false });
      this.#allowedAt.set(tag, performance.now());
    } catch (error) {
      log.warn({ error: messageOf(error) }, "Raising the format failed, and will be tried again");
    }
  }
}
