import { MIB } from "@iii-ts/protocol";
import { ByteBudget, HEADROOM_BYTES, type Share } from "../../flow/byte-budget.ts";

const ROOM_BYTES = 32 * MIB;
/** What holding a job costs beside its payload. */
const JOB_OVERHEAD_BYTES = 1024;

interface Place {
  share: Share;
  /** Answers that are held back, oldest first. */
  line: (() => void)[];
}

/** Counts the jobs that a transport has delivered and that have not started, by inbox key. */
export class WaitingRoom {
  readonly #budget = new ByteBudget(ROOM_BYTES);
  /** Only inboxes with jobs here have one. */
  readonly #places = new Map<string, Place>();
  #bytes = 0;

  get isCrowded(): boolean {
    return this.#bytes > ROOM_BYTES / 2;
  }

  /** An inbox always has room for a few small jobs, and otherwise for an equal part of what there is. */
  hasRoom(key: string, bodyLength: number): boolean {
    const held = this.#places.get(key)?.share.held ?? 0;
    if (held + bodyLength <= HEADROOM_BYTES) return true;
    return held < this.#equalPart && this.#bytes < ROOM_BYTES;
  }

  /** Returns the function that takes the job out again, and does nothing a second time. */
  enter(key: string, bodyLength: number): () => void {
    const place = this.#places.get(key) ?? this.#open(key);
    let bytes = bodyLength + JOB_OVERHEAD_BYTES;
    place.share.charge(bytes);
    this.#bytes += bytes;
    return () => {
      if (bytes === 0) return;
      place.share.give(bytes);
      this.#bytes -= bytes;
      bytes = 0;
      if (place.share.held > 0) return;
      place.share.withdraw();
      this.#places.delete(key);
      for (const answer of place.line.splice(0)) answer();
    };
  }

  /** For a transport that cannot be refused: resolves when it may bring this inbox another job. */
  whenRoomIn(key: string): Promise<void> | undefined {
    const place = this.#places.get(key);
    if (!place || place.share.held < this.#equalPart) return undefined;
    return new Promise((answer) => {
      if (place.line.push(answer) === 1) this.#moveOn(place);
    });
  }

  get #equalPart(): number {
    return ROOM_BYTES / (this.#places.size + 1);
  }

  #open(key: string): Place {
    const place: Place = { share: this.#budget.join(() => this.#moveOn(place)), line: [] };
    this.#places.set(key, place);
    return place;
  }

  #moveOn({ share, line }: Place): void {
    while (line.length > 0 && share.take(1, 1) > 0) {
      share.give(1);
      line.shift()?.();
    }
  }
}
