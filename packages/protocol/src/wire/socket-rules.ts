import { LIMITS } from "../limits/limits.ts";
import { DEFAULT_SILENCE_MS } from "./messages.ts";

/** For ws, at both ends. A frame between the message limit and this one fails its call and spares its socket. */
export const SOCKET_OPTIONS = { maxPayload: 2 * LIMITS.messageBytes, perMessageDeflate: false } as const;

const LONGEST_BEAT_MS = 4000;

interface WatchedSocket {
  readonly isPaused: boolean;
  ping(): void;
  terminate(): void;
  once(event: "close", listener: () => void): unknown;
}

/**
 * Pings an open WebSocket, and drops it when `countSigns` stands still. That should grow with each byte that arrives.
 * Silence is counted in beats rather than by the clock, so a stall of this process, however long, is one beat.
 * The drop comes within `limitMs`, which includes the beat in which the last bytes came.
 */
export function watchSilence(
  socket: WatchedSocket,
  countSigns: () => number,
  onDrop: () => void,
  limitMs: number = DEFAULT_SILENCE_MS,
): void {
  const beatMs = Math.min(limitMs / 7.5, LONGEST_BEAT_MS);
  const mostSilentBeats = Math.floor(limitMs / beatMs) - 1;
  let signs = countSigns();
  let silentBeats = 0;
  const beat = setInterval(() => {
    silentBeats = socket.isPaused || countSigns() !== signs ? 0 : silentBeats + 1;
    signs = countSigns();
    if (silentBeats < mostSilentBeats) return socket.ping();
    clearInterval(beat);
    onDrop();
    socket.terminate();
  }, beatMs);
  socket.once("close", () => clearInterval(beat));
}

/** What a header can carry unchanged. */
export const TOKEN_PATTERN: RegExp = /^[!-~]*$/;
