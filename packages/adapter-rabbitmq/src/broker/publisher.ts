import { type EngineError, notApplied, outcomeUnknown } from "@iii-ts/core";
import { Turnstile } from "@iii-ts/core/adapter";
import type { ConfirmChannel } from "amqplib";
import { DEADLINE_MS } from "./deadline.ts";
import { type Link, reasonOf } from "./link.ts";

export interface Outgoing {
  /** With an exchange, it is no fault if nothing is bound. Without one, `route` names a queue. */
  exchange?: string;
  route: string;
  content: Buffer;
}

/** Pipelines every publish through one confirm channel, which is what keeps them in order. */
export class Publisher {
  readonly #link: Link;
  readonly #turnstile = new Turnstile();
  /** The ids of unconfirmed messages that found no queue. A return always comes before its confirm. */
  readonly #returned = new Set<string>();
  #channel: ConfirmChannel | undefined;
  #opening: Promise<void> | undefined;
  #published = 0;

  constructor(link: Link) {
    this.#link = link;
  }

  /**
   * Publishes after the earlier calls and after `precondition`, and resolves once all is confirmed.
   * Gives the indexes of the messages whose queue does not exist.
   */
  publish(messages: readonly Outgoing[], precondition?: Promise<unknown>): Promise<number[]> {
    const ready = precondition || !this.#channel ? this.#prepare(precondition) : undefined;
    return this.#turnstile.pass(ready, () => this.#write(messages));
  }

  async #prepare(precondition: Promise<unknown> | undefined): Promise<void> {
    try {
      await precondition;
      if (this.#channel) return;
      this.#opening ??= this.#open().finally(() => {
        this.#opening = undefined;
      });
      await this.#opening;
    } catch (error) {
      throw this.#refusal(reasonOf(error), error);
    }
  }

  async #open(): Promise<void> {
    const channel = await this.#link.openConfirmChannel();
    channel.on("return", ({ properties }) => this.#returned.add(properties.messageId));
    channel.on("close", () => {
      this.#channel = undefined;
    });
    this.#channel = channel;
  }

  #write(messages: readonly Outgoing[]): Promise<number[]> {
    const channel = this.#channel;
    if (!channel) return Promise.reject(this.#refusal("the connection closed"));
    if (this.#link.alarm) return Promise.reject(this.#refusal(`it has raised an alarm (${this.#link.alarm})`));
    return new Promise((resolve, reject) => {
      const unrouted: number[] = [];
      let unconfirmed = messages.length;
      const fail = (reason: string): void => {
        clearTimeout(timer);
        reject(outcomeUnknown(`RabbitMQ at ${this.#link.location} may or may not have stored this: ${reason}.`));
      };
      const timer = setTimeout(() => fail(`no confirm from ${messages[0]?.route} in ${DEADLINE_MS} ms`), DEADLINE_MS);
      try {
        messages.forEach(({ exchange = "", route, content }, index) => {
          const messageId = String(++this.#published);
          channel.publish(exchange, route, content, { persistent: true, mandatory: !exchange, messageId }, (error) => {
            if (this.#returned.size > 0 && this.#returned.delete(messageId)) unrouted.push(index);
            if (error) return fail(reasonOf(error));
            if (--unconfirmed > 0) return;
            clearTimeout(timer);
            resolve(unrouted.sort((a, b) => a - b));
          });
        });
      } catch (error) {
        fail(reasonOf(error));
      }
    });
  }

  #refusal(reason: string, cause?: unknown): EngineError {
    return notApplied(
      `RabbitMQ at ${this.#link.location} stored nothing: ${reason}. Try again once it is well.`,
      cause,
    );
  }
}
