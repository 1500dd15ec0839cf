import { LIMITS } from "../limits.ts";

/** For ws, at both ends. A frame between the message limit and this one fails its call and spares its socket. */
export const SOCKET_OPTIONS = { maxPayload: 2 * LIMITS.messageBytes, perMessageDeflate: false } as const;

const BEAT_MS = 4000;
/** With the beat in which the last bytes came, 28 s at most. */
const MOST_SILENT_BEATS = 6;

interface WatchedSocket {
  readonly isPaused: boolean;
  ping(): void;
  terminate(): void;
  once(event: "close", listener: () => void): unknown;
}

/**
 * Pings an open WebSocket, and drops it when nothing arrives on its TCP `stream`, not even part of a frame.
 * Silence is counted in beats rather than by the clock, so a stall of this process, however long, is one beat.
 */
export function watchSilence(socket: WatchedSocket, stream: { readonly bytesRead: number }, onDrop: () => void): void {
  let bytesRead = stream.bytesRead;
  let silentBeats = 0;
  const beat = setInterval(() => {
    silentBeats = socket.isPaused || stream.bytesRead !== bytesRead ? 0 : silentBeats + 1;
    bytesRead = stream.bytesRead;
    if (silentBeats < MOST_SILENT_BEATS) return socket.ping();
    clearInterval(beat);
    onDrop();
    socket.terminate();
  }, BEAT_MS);
  socket.once("close", () => clearInterval(beat));
}

/** What a header can carry unchanged. */
export const TOKEN_PATTERN: RegExp = /^[!-~]*$/;
