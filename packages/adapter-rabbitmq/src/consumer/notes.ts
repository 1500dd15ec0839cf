import { randomUUID } from "node:crypto";
import { systemClock } from "@iii-ts/core";
import { deferred, ignore } from "@iii-ts/core/protocol";
import type { ConsumeMessage } from "amqplib";
import type { ConsumerChannel } from "../broker/consumer-channel.ts";
import { parseObject } from "../broker/parse-object.ts";
import type { Head } from "../jobs/envelope.ts";
import type { FeedOwner } from "./feed.ts";

/** What has happened to a grouped job, whose own message cannot change without losing its place. */
export interface Progress extends Pick<Head, "attempts" | "interruptions" | "runAt"> {
  isRunning: boolean;
}

interface Note {
  nonce: string;
  /** Absent from the note that marks an owner's term. */
  job?: { id: string; progress: Progress };
}

interface HeldNote extends Note {
  tag: number;
  receivedAt: number;
}

const PREFETCH = 10_000;

/**
 * The owner holds each note unacked for as long as it is true, so the broker passes it on to the next owner.
 * One note marks the term itself, and is acked only at a clean end.
 */
export class Notes {
  /** Whether an earlier owner vanished, perhaps with jobs running. */
  followsLoss = false;
  readonly #owner: FeedOwner;
  readonly #channel: ConsumerChannel;
  readonly #held = new Map<string | undefined, HeldNote>();
  readonly #awaited = new Map<string, () => void>();

  constructor(owner: FeedOwner, channel: ConsumerChannel) {
    this.#owner = owner;
    this.#channel = channel;
    channel.onEnd.add(() => {
      for (const resolve of this.#awaited.values()) resolve();
    });
  }

  /** Resolves once the notes of the earlier owners are all here: they come before this term's marker. */
  async open(): Promise<void> {
    const { context, inbox } = this.#owner;
    await this.#channel.expect(context.topology.declarePart(inbox, "notes"), "declaring the notes");
    await this.#channel.consume(context.names.of(inbox).notes, PREFETCH, (message) => this.#receive(message));
    await this.write();
  }

  find(id: string): Progress | undefined {
    return this.#held.size > 1 ? this.#held.get(id)?.job?.progress : undefined;
  }

  /** Resolves once the note is stored and held, or the channel has ended. */
  async write(job?: Note["job"]): Promise<void> {
    const { context, inbox } = this.#owner;
    const note: Note = { nonce: randomUUID(), job };
    const received = deferred();
    this.#awaited.set(note.nonce, received.resolve);
    const isStored = await this.#channel.insist(() => context.placer.note(inbox, Buffer.from(JSON.stringify(note))));
    // A failure ends the channel.
    if (isStored) await this.#channel.expect(received.promise, "reading a note back").catch(ignore);
    this.#awaited.delete(note.nonce);
  }

  /** Without an id, drops the marker of the term. */
  drop(id?: string): void {
    const note = this.#held.get(id);
    if (!note) return;
    this.#held.delete(id);
    this.#channel.ack(note.tag);
  }

  /** Keeps notes from reaching the ack timeout: renews the marker, and drops the old ones whose jobs are gone. */
  async renew(receivedBefore: number, holdsJob: (id: string) => boolean): Promise<void> {
    for (const [id, { receivedAt }] of [...this.#held]) {
      if (receivedAt >= receivedBefore) continue;
      if (id === undefined) await this.write();
      else if (!holdsJob(id)) this.drop(id);
    }
  }

  #receive({ content, fields }: ConsumeMessage): void {
    const note = parseObject<Note>(content.toString()) ?? { nonce: "" };
    const onReceived = this.#awaited.get(note.nonce);
    if (!note.job && !onReceived) this.followsLoss = true;
    this.drop(note.job?.id);
    this.#held.set(note.job?.id, { ...note, tag: fields.deliveryTag, receivedAt: systemClock.now() });
    onReceived?.();
  }
}
