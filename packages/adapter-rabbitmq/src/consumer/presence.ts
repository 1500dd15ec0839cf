import { type Inbox, systemClock } from "@iii-ts/core";
import { logFailure } from "@iii-ts/core/adapter";
import type { Backend } from "../backend.ts";
import type { Session } from "../broker/session.ts";

/** Makes a consumer count on every engine, and keeps its inbox in being and collecting. */
export class Presence {
  /** False once this engine has unsubscribed, so that a reconnection does not undo that. */
  #collects = true;
  readonly #backend: Backend;
  readonly #inbox: Inbox;
  readonly #serial: boolean;
  #current: { session: Session; consumerTag: string } | undefined;
  #correction: Promise<void> | undefined;

  constructor(backend: Backend, inbox: Inbox, serial: boolean) {
    this.#backend = backend;
    this.#inbox = inbox;
    this.#serial = serial;
  }

  get isCounted(): boolean {
    return this.#current?.session.isOpen ?? false;
  }

  async enter(session: Session): Promise<void> {
    const { names, topology } = this.#backend;
    const ordered = "topic" in this.#inbox && topology.declarePart(this.#inbox, "ordered");
    await Promise.all([topology.declareInbox(this.#inbox), ordered]);
    const consumerTag = await session.consume(names.of(this.#inbox).presence, 1, ({ fields }) =>
      session.ack(fields.deliveryTag),
    );
    await this.#assert();
    this.#current = { session, consumerTag };
  }

  /** Corrects what another engine recorded when it could not see this consumer. */
  review(): void {
    if (this.#correction || !this.isCounted) return;
    const listing = this.#backend.catalog.find(this.#inbox);
    if (listing && listing.idleSince === undefined && (listing.collecting || !this.#collects)) return;
    this.#correction = this.#assert()
      .catch(logFailure(this.#backend.log, "Recording a consumer failed, and will be tried again", this.#inbox))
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
    if (!current?.session.isOpen) return;
    await current.session.cancel(current.consumerTag);
    const { catalog, topology } = this.#backend;
    if ((await topology.countConsumers(this.#inbox)) > 0) return;
    await catalog.record({ inbox: this.#inbox, idleSince: systemClock.now() });
  }

  async #assert(): Promise<void> {
    const { catalog, topology } = this.#backend;
    const inbox = this.#inbox;
    if (!catalog.find(inbox)) await topology.declareInbox(inbox);
    if ("topic" in inbox && this.#collects) await topology.bind(inbox, this.#serial);
    if (catalog.find(inbox)?.idleSince !== undefined) await catalog.record({ inbox, idleSince: null });
  }
}
