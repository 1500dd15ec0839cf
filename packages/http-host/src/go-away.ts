import { settlesWithin } from "@iii-ts/core/protocol";

export const GOING_AWAY = 1001;
const CLOSE_TIMEOUT_MS = 1000;

/** The part of ws's `WebSocket` that closing takes. */
type WebSocket = { close(code: number, reason: string): void; resume(): void; terminate(): void };

/** The close frame follows whatever is unsent. A client that does not answer it in time is cut off. */
export async function goAway(socket: WebSocket, closed: Promise<void>): Promise<void> {
  socket.close(GOING_AWAY, "The engine is shutting down.");
  socket.resume();
  if (!(await settlesWithin(closed, CLOSE_TIMEOUT_MS))) socket.terminate();
  await closed;
}
