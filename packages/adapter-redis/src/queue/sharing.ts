import { messageOf } from "@iii-ts/core/protocol";
import type { Senders } from "../batch/senders.ts";
import { raiseFormat } from "../connection/data-checks.ts";
import type { RedisContext } from "../context.ts";

/** Lets shards store a large body once, which needs format 2. Until then the body is sent once and stored in copies. */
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
      log.warn({ error: messageOf(error) }, "A large body is stored in copies");
    }
  }
}
