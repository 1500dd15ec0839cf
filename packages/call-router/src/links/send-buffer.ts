import { exceedsBytes, MIB } from "@iii-ts/core/protocol";

/** The most that is sent and not acknowledged, which bounds what the backend has to buffer. */
export const WINDOW: number = MIB;
/** Small texts are joined up to this length, which keeps the list of them short. */
const CHUNK_LENGTH = 65_536;

export interface Piece {
  position: number;
  text: string;
}

/** The longest start of `text` that is sure to fit, without half a surrogate pair. */
function startOf(text: string, maxBytes: number): string {
  let start = text.slice(0, maxBytes);
  while (exceedsBytes(start, maxBytes)) {
    start = start.slice(0, Math.floor((start.length * maxBytes * 0.98) / Buffer.byteLength(start)));
  }
  return /[\ud800-\udbff]/.test(start.slice(-1)) ? start.slice(0, -1) : start;
}

/** The outgoing stream of a link: cuts it into pieces, and keeps each until it is acknowledged. */
export class SendBuffer {
  written = 0;
  sent = 0;
  acknowledged = 0;
  unacknowledged: Piece[] = [];
  readonly #pieceBytes: number;
  readonly #unsent: string[] = [];
  /** What is left of the text that is being cut. */
  #rest = "";

  constructor(pieceBytes: number) {
    this.#pieceBytes = pieceBytes;
  }

  write(text: string): void {
    const last = this.#unsent.length - 1;
    if ((this.#unsent[last]?.length ?? Infinity) < CHUNK_LENGTH) this.#unsent[last] += text;
    else this.#unsent.push(text);
    this.written += text.length;
  }

  /** The new pieces that the window has room for. */
  take(): Piece[] {
    const pieces: Piece[] = [];
    while (this.sent < this.written && this.sent - this.acknowledged < WINDOW) {
      this.#rest ||= this.#unsent.shift() as string;
      const text = startOf(this.#rest, this.#pieceBytes);
      this.#rest = this.#rest.slice(text.length);
      pieces.push({ position: this.sent, text });
      this.sent += text.length;
    }
    this.unacknowledged.push(...pieces);
    return pieces;
  }

  /** Tells whether that is news. */
  acknowledge(received: number): boolean {
    if (received <= this.acknowledged) return false;
    this.acknowledged = received;
    this.unacknowledged = this.unacknowledged.filter(({ position }) => position >= received);
    return true;
  }
}
