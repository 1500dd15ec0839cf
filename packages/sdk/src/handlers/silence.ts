import { termsOf } from "@iii-ts/protocol";
import type { Connection } from "../connection/connection.ts";

const BEAT_MS = 500;
/** An engine that is too busy to read still pings more often than this. */
const LEAST_PATIENCE_MS = 5000;

/**
 * A machine that dies closes no connection, and other engines start its jobs long before the usual limit on silence.
 * So a connection with such jobs is dropped after two thirds of their grace, which leaves time to take them elsewhere.
 * Silence is counted in beats, so a stall of this process is one beat.
 */
export class Silence {
  /** How long the engine has not answered, while the connection had jobs. */
  ms = 0;
  readonly #beat: NodeJS.Timeout;

  constructor(connection: Connection, tickets: () => string[]) {
    let bytesRead = connection.bytesRead;
    this.#beat = setInterval(() => {
      const held = connection.bytesRead === bytesRead ? tickets() : [];
      bytesRead = connection.bytesRead;
      const graces = held.map(termsOf).flatMap(({ graceMs, isShared }) => (isShared ? graceMs : []));
      this.ms = graces.length > 0 ? this.ms + BEAT_MS : 0;
      const isTooLong = (graceMs: number): boolean => this.ms >= Math.max((graceMs * 2) / 3, LEAST_PATIENCE_MS);
      if (graces.some(isTooLong)) connection.drop();
      else if (this.ms === BEAT_MS) connection.ping();
    }, BEAT_MS).unref();
  }

  stop(): void {
    clearInterval(this.#beat);
  }
}
