// Not in iii. Between ends that both send this header at the upgrade, one WebSocket message may hold several frames.
// For small frames the WebSocket layer costs more than the engine's own work, and this shares it out.
export const PACKING_HEADER = "iii-packing";

/** The record separator, which valid JSON never holds unescaped. */
const SEPARATOR = "\x1e";
/** Few enough that the reader starts on a burst while the writer is still producing it. */
const MOST_FRAMES = 64;
const MOST_CHARACTERS = 65_536;

/** Joins the frames of one tick, in order. A large frame travels alone. */
export class Packer {
  readonly #send: (message: string) => void;
  #frames: string[] = [];
  #length = 0;
  #isFlushPlanned = false;

  constructor(send: (message: string) => void) {
    this.#send = send;
  }

  readonly write = (frame: string): void => {
    if (this.#length + frame.length >= MOST_CHARACTERS) this.flush();
    this.#length += frame.length + SEPARATOR.length;
    if (this.#frames.push(frame) === MOST_FRAMES || this.#length >= MOST_CHARACTERS) {
      this.flush();
    } else if (!this.#isFlushPlanned) {
      this.#isFlushPlanned = true;
      process.nextTick(this.#flushAsPlanned);
    }
  };

  /** To be called before closing. */
  flush(): void {
    const frames = this.#frames;
    if (frames.length === 0) return;
    this.#frames = [];
    this.#length = 0;
    this.#send(frames.join(SEPARATOR));
  }

  readonly #flushAsPlanned = (): void => {
    this.#isFlushPlanned = false;
    this.flush();
  };
}

export function unpack(message: string): string[] {
  return message.length > MOST_CHARACTERS ? [message] : message.split(SEPARATOR);
}
