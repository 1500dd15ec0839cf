import { type Inbox, systemClock } from "@iii-ts/core";
import { logFailure } from "@iii-ts/core/adapter";
import type { ConsumerChannel } from "../broker/consumer-channel.ts";
import type { RabbitMqContext } from "../context.ts";

/** Lets every engine count this consumer, and keeps its inbox declared and collecting. */
export class Presence {
  /** False once this engine has unsubscribed, so that a reconnection does not undo that. */
  #collects = true;
  readonly #context: RabbitMqContext;
  readonly #inbox: Inbox;
  readonly #serial: boolean;
  #current: { channel: ConsumerChannel; consumerTag: string } | undefined;
  #correction: Promise<void> | undefined;

  constructor(context: RabbitMqContext, inbox: Inbox, serial: boolean) {
    this.#context = context;
    this.#inbox = inbox;
    this.#serial = serial;
  }

  get isCounted(): boolean {
    return this.#current?.channel.isOpen ?? false;
  }

  async enter(channel: ConsumerChannel): Promise<void> {
    const { names, topology } = this.#context;
    const ordered = "topic" in this.#inbox && topology.declarePart(this.#inbox, "ordered");
    await Promise.all([topology.declareInbox(this.#inbox), ordered]);
    const consumerTag = await channel.consume(names.of(this.#inbox).presence, 1, ({ fields }) =>
      channel.ack(fields.deliveryTag),
    );
    await this.#assert();
    this.#current = { channel, consumerTag };
  }

  /** Corrects what another engine recorded when it could not see this consumer. */
  review(): void {
    if (this.#correction || !this.isCounted) return;
    const listing = this.#context.catalog.find(this.#inbox);
    if (listing && listing.idleSince === undefined && (listing.collecting || !this.#collects)) return;
    this.#correction = this.#assert()
      .catch(logFailure(this.#context.log, "Recording a consumer failed, and will be tried again", this.#inbox))
      .then(() => {
        this.#correction = undefined;
      });
  }

  async stopCollecting(): Promise<void> {
    this.#collects = false;
    await this.#correction;
  }

  async leave(): Promise<void> {
    const current = this.#current;
    this.#current = undefined;
    await this.#correction;
    if (!current?.channel.isOpen) return;
    await current.channel.cancel(current.consumerTag);
    const { catalog, topology } = this.#context;
    if ((await topology.countConsumers(this.#inbox)) > 0) return;
    await catalog.record({ inbox: this.#inbox, idleSince: systemClock.now() });
  }

  async #assert(): Promise<void> {
    const { catalog, topology } = this.#context;
    const inbox = this.#inbox;
    if (!catalog.find(inbox)) await topology.declareInbox(inbox);
    if ("topic" in inbox && this.#collects) await topology.bind(inbox, this.#serial);
    if (catalog.find(inbox)?.idleSince !== undefined) await catalog.record({ inbox, idleSince: null });
  }
}
