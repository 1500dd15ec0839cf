import type { Logger } from "@iii-ts/core";
import type { Mailbox, Messages } from "@iii-ts/core/adapter";
import { messageOf, settlesWithin } from "@iii-ts/core/protocol";
import { logFailure, warningsOf } from "@iii-ts/core/worker";
import { decodeMessage, greetingOf, LONGEST_HEADER } from "./header.ts";
import { Link, type LinkHost, type LinkListener, TICK_MS } from "./link.ts";

/** Long enough for a backend to fail over, and short enough that a call fails well before its own timeout. */
const GIVE_UP_MS = 10_000;
/** For an engine whose heartbeat has ended too. */
const GIVE_UP_UNLISTED_MS = 3000;
const REOPEN_MS = 5000;
const GOODBYE_MS = 1000;

/** Who is in the deployment. It may be some seconds behind. */
export interface Roster {
  /** This engine's, new for each process. */
  readonly id: string;
  others(): readonly { id: string }[];
}

/** This engine's mailbox, and its link to each other engine. With no other engine, nothing here runs. */
export class Links implements LinkHost {
  readonly id: string;
  readonly pieceBytes: number;
  isHurried = false;
  readonly #messages: Messages;
  readonly #roster: Roster;
  readonly #log: Logger;
  readonly #attach: (link: Link) => LinkListener;
  readonly #links = new Map<string, Link>();
  /** Engines that have said goodbye, and that the roster may still list. */
  #departed = new Set<string>();
  #listed = new Set<string>();
  #mailbox: Mailbox | undefined;
  #opening: Promise<void> | undefined;
  #failure: { message: string; at: number } | undefined;
  #latestEpoch = 0;
  #ticks: NodeJS.Timeout | undefined;
  #isClosing = false;

  constructor(messages: Messages, roster: Roster, log: Logger, attach: (link: Link) => LinkListener) {
    this.id = roster.id;
    this.pieceBytes = messages.maxBytes - LONGEST_HEADER;
    this.#messages = messages;
    this.#roster = roster;
    this.#log = log;
    this.#attach = attach;
  }

  /** Why calls do not reach some engine of the deployment, if they do not. */
  get problem(): string | undefined {
    if (this.#links.size === 0) return undefined;
    if (this.#failure) return `Calls do not cross between this engine and the others. ${this.#failure.message}`;
    const isMute = ({ engineId, silentMs }: Link): boolean => silentMs >= GIVE_UP_MS && this.#listed.has(engineId);
    const mute = [...this.#links.values()].find(isMute);
    return (
      mute &&
      `The engine ${mute.engineId} is running but answers no messages, so calls do not cross to it. See its log and this engine's.`
    );
  }

  /** Never rejects: an engine works without messages. It tries again while there are other engines. */
  open(): Promise<void> {
    this.#opening ??= this.#openMailbox().finally(() => {
      this.#opening = undefined;
    });
    return this.#opening;
  }

  /** To be called when the roster changes. It only says whom to ask: a link that answers stays, listed or not. */
  review(): void {
    if (this.#isClosing) return;
    this.#listed = new Set(this.#roster.others().map(({ id }) => id));
    this.#departed = new Set([...this.#departed].filter((id) => this.#listed.has(id)));
    for (const id of this.#listed) if (!this.#links.has(id) && !this.#departed.has(id)) this.#add(id).probe();
    for (const [id, link] of this.#links) if (!this.#listed.has(id)) link.probe();
  }

  /** For an engine that has said goodbye. It gets its acknowledgement first. */
  release(link: Link): void {
    this.#departed.add(link.engineId);
    link.ping();
    link.flush();
    this.#remove(link);
  }

  /** Gives the link up, and starts afresh if its engine is still listed. */
  reset(link: Link): void {
    this.#remove(link);
    this.review();
  }

  transmit(to: string | undefined, messages: string[]): void {
    this.#mailbox?.send(to, messages).catch(logFailure(this.#log, "A message to another engine was not sent"));
  }

  /** Waits briefly for what has been written to be acknowledged. */
  async close(): Promise<void> {
    this.#isClosing = true;
    const answering = [...this.#links.values()].filter((link) => link.isEstablished && link.silentMs < GOODBYE_MS);
    await settlesWithin(Promise.all(answering.map((link) => link.drained())), GOODBYE_MS);
    for (const link of this.#links.values()) this.#remove(link);
    await this.#opening;
    await this.#mailbox?.close();
  }

  async #openMailbox(): Promise<void> {
    try {
      const listener = { onMessage: (text: string) => this.#receive(text), onGap: () => this.#greet() };
      this.#mailbox = await this.#messages.open(this.id, listener);
      if (this.#failure) this.#log.info({}, "Calls cross between engines again");
      this.#failure = undefined;
      this.#greet();
    } catch (error) {
      if (!this.#failure) this.#log.warn({ error: messageOf(error) }, "Calls cannot cross to other engines");
      this.#failure = { message: messageOf(error), at: performance.now() };
    }
  }

  #greet(): void {
    if (!this.#isClosing) this.transmit(undefined, [greetingOf(this.id)]);
    for (const link of this.#links.values()) link.ping();
  }

  /** A new link's epoch is above all that this engine has seen, so a link that was given up never comes back. */
  #receive(message: string): void {
    const [header, text = ""] = decodeMessage(message) ?? [];
    if (!header || header.from === this.id || this.#departed.has(header.from)) return;
    const { from, epoch } = header;
    this.#latestEpoch = Math.max(this.#latestEpoch, epoch);
    let link = this.#links.get(from);
    if (this.#isClosing && link?.epoch !== epoch) return;
    if (link?.isEstablished && epoch > link.epoch) {
      this.#remove(link);
      link = this.#add(from, epoch);
    }
    link ??= this.#add(from);
    link.epoch = Math.max(link.epoch, epoch);
    if (epoch === link.epoch) link.receive(header, text);
    else {
      link.ping();
      link.probe();
    }
  }

  #add(engineId: string, epoch = ++this.#latestEpoch): Link {
    const link = new Link(this, engineId, epoch);
    this.#links.set(engineId, link);
    link.listener = this.#attach(link);
    this.#ticks ??= setInterval(() => this.#tick(), TICK_MS);
    return link;
  }

  #remove(link: Link): void {
    this.#links.delete(link.engineId);
    link.close();
    if (this.#links.size > 0) return;
    clearInterval(this.#ticks);
    this.#ticks = undefined;
  }

  #tick(): void {
    if (this.#failure && performance.now() > this.#failure.at + REOPEN_MS && !this.#isClosing) void this.open();
    for (const link of [...this.#links.values()]) {
      link.tick();
      const { engineId, isEstablished, stalledMs } = link;
      const isListed = this.#listed.has(engineId);
      if (stalledMs < (isListed ? GIVE_UP_MS : GIVE_UP_UNLISTED_MS)) continue;
      if (isEstablished || (isListed && stalledMs === GIVE_UP_MS)) {
        warningsOf(this.#log)({ engine_id: engineId }, "Another engine does not answer, so no calls cross to it");
      }
      if (isListed && !isEstablished) continue;
      this.reset(link);
    }
  }
}
