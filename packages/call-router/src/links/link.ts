import { type Deferred, deferred, MIB } from "@iii-ts/core/protocol";
import { encodeHeader, type Header } from "./header.ts";
import { type Piece, SendBuffer, WINDOW } from "./send-buffer.ts";

/** The record separator, which valid JSON never holds unescaped. */
const RECORD_END = "\x1e";
const CONGESTED_LENGTH = 4 * MIB;
/** An engine that was heard this recently is taken to be alive. */
const FRESH_MS = 1000;
export const TICK_MS = 250;

export interface LinkListener {
  onRecord(record: string): void;
  /** `isFresh` has become true. */
  onFresh(): void;
  onClosed(): void;
}

export interface LinkHost {
  readonly id: string;
  readonly pieceBytes: number;
  /** Makes the other side acknowledge at once, where it would wait for a tick. */
  readonly isHurried: boolean;
  transmit(to: string, messages: string[]): void;
}

/**
 * Carries records between two engines, each once and in order, over messages that may be lost. It resends only what
 * the other side reports as missing, so a slow backend gets no extra load. An idle link sends nothing.
 */
export class Link {
  readonly engineId: string;
  epoch: number;
  /** Both sides have agreed on the epoch. Until then no record leaves, so the epoch can change at no cost. */
  isEstablished = false;
  isClosed = false;
  listener!: LinkListener;
  /** While true, the other side must keep showing that it is alive. */
  isWatched: () => boolean = () => false;
  readonly #host: LinkHost;
  readonly #buffer: SendBuffer;
  #round = 1;
  #mustResend = false;
  #received = 0;
  #receivedAndTold = 0;
  #gapRound = 0;
  #partialRecord = "";
  #heardAt = -Infinity;
  /** In ticks, not by the clock, so that a stall of this engine is not held against the other. */
  #silentTicks = 0;
  #stalledTicks = 0;
  #isProbing = false;
  #wantsAnswer = false;
  #mustSpeak = false;
  #isFlushPlanned = false;
  /** Each waits for a position to be acknowledged. */
  #waiters: { position: number; reached: Deferred<void> }[] = [];

  constructor(host: LinkHost, engineId: string, epoch: number) {
    this.#host = host;
    this.#buffer = new SendBuffer(host.pieceBytes);
    this.engineId = engineId;
    this.epoch = epoch;
  }

  get isFresh(): boolean {
    return performance.now() - this.#heardAt < FRESH_MS;
  }

  /** For how long it has owed an answer. */
  get silentMs(): number {
    return this.#silentTicks * TICK_MS;
  }

  /** For how long it has owed an answer, or has acknowledged none of what it was sent. */
  get stalledMs(): number {
    return Math.max(this.#silentTicks, this.#stalledTicks) * TICK_MS;
  }

  /** The length of what has been written and not acknowledged. */
  get backlog(): number {
    return this.#buffer.written - this.#buffer.acknowledged;
  }

  /** Gives the position of the record's end. Unless urgent, it leaves with the next record or tick. */
  write(record: string, isUrgent = true): number {
    if (!this.isClosed) this.#buffer.write(record + RECORD_END);
    if (isUrgent) this.#planFlush();
    return this.#buffer.written;
  }

  /** False proves that the other side does not have the record that ends there. */
  hasSent(position: number): boolean {
    return this.#buffer.sent >= position;
  }

  /** While much is waiting: resolves once the last record is near the front, so that callers move with the link. */
  congestion(): Promise<void> | undefined {
    return this.backlog > CONGESTED_LENGTH ? this.#reach(this.#buffer.written - CONGESTED_LENGTH) : undefined;
  }

  /** Resolves once all that has been written is acknowledged, or the link has closed. */
  async drained(): Promise<void> {
    if (this.backlog > 0) await this.#reach(this.#buffer.written);
  }

  /** Asks for a sign of life, again and again until one comes. */
  probe(): void {
    if (!this.#isProbing) this.ping();
    this.#isProbing = true;
  }

  ping(): void {
    this.#wantsAnswer = true;
    this.#speak();
  }

  /** For a message of this link's epoch. */
  receive(header: Header, text: string): void {
    const wasFresh = this.isFresh;
    this.#heardAt = performance.now();
    this.#silentTicks = 0;
    this.#isProbing = false;
    if (header.wantsAnswer || !this.isEstablished) this.#speak();
    this.isEstablished = true;
    this.#acceptAcknowledgement(header);
    this.#acceptText(header, text);
    if (!wasFresh) this.listener.onFresh();
  }

  tick(): void {
    const { sent, acknowledged } = this.#buffer;
    this.#stalledTicks = sent > acknowledged ? this.#stalledTicks + 1 : 0;
    if (this.#isProbing || sent > acknowledged || this.isWatched()) this.#silentTicks++;
    else this.#silentTicks = 0;
    // A ping states how much was sent, which is how the loss of the last message comes to light.
    const ticks = Math.max(this.#silentTicks, this.#stalledTicks);
    if (ticks > 0 && ticks % 2 === 0) this.#wantsAnswer = true;
    this.#mustSpeak ||= this.#wantsAnswer || this.#received > this.#receivedAndTold;
    this.flush();
  }

  /** Sends what is due now. */
  flush(): void {
    if (this.isClosed) return;
    const again = this.#mustResend ? [...this.#buffer.unacknowledged] : [];
    const pieces: Piece[] = this.isEstablished ? again.concat(this.#buffer.take()) : [];
    const wantsAnswer = this.#wantsAnswer || (this.#host.isHurried && pieces.length > 0);
    if (pieces.length === 0 && this.#mustSpeak) pieces.push({ position: this.#buffer.sent, text: "" });
    if (pieces.length === 0) return;
    this.#mustResend = this.#mustSpeak = this.#wantsAnswer = false;
    this.#receivedAndTold = this.#received;
    const { epoch } = this;
    const [from, round, received, gapRound] = [this.#host.id, this.#round, this.#received, this.#gapRound];
    this.#host.transmit(
      this.engineId,
      pieces.map(
        ({ position, text }) => encodeHeader({ from, epoch, position, round, received, gapRound, wantsAnswer }) + text,
      ),
    );
  }

  close(): void {
    this.isClosed = true;
    this.#release(Infinity);
    this.listener.onClosed();
  }

  #acceptAcknowledgement({ received, gapRound }: Header): void {
    if (this.#buffer.acknowledge(received)) {
      this.#stalledTicks = 0;
      this.#release(received);
    }
    // A report from an earlier round is about a gap that is already being filled.
    if (gapRound === this.#round) {
      this.#round++;
      this.#mustResend = true;
    }
    if (this.#mustResend || !this.hasSent(this.#buffer.written)) this.#planFlush();
  }

  #reach(position: number): Promise<void> {
    const reached = deferred();
    if (this.isClosed) reached.resolve();
    else this.#waiters.push({ position, reached });
    return reached.promise;
  }

  #release(acknowledged: number): void {
    for (const { position, reached } of this.#waiters) if (position <= acknowledged) reached.resolve();
    this.#waiters = this.#waiters.filter(({ position }) => position > acknowledged);
  }

  #acceptText({ position, round }: Header, text: string): void {
    if (position > this.#received && round > this.#gapRound) {
      this.#gapRound = round;
      this.#speak();
    }
    if (position !== this.#received || text === "") return;
    this.#received += text.length;
    if (this.#received - this.#receivedAndTold >= WINDOW / 4) this.#speak();
    const records = text.split(RECORD_END);
    records[0] = this.#partialRecord + records[0];
    this.#partialRecord = records.pop() as string;
    for (const record of records) if (!this.isClosed) this.listener.onRecord(record);
  }

  #speak(): void {
    this.#mustSpeak = true;
    this.#planFlush();
  }

  #planFlush(): void {
    if (this.#isFlushPlanned) return;
    this.#isFlushPlanned = true;
    setImmediate(() => {
      this.#isFlushPlanned = false;
      this.flush();
    });
  }
}
