import { settlesWithin } from "@iii-ts/core/worker";
import type { WebSocket } from "ws";

export const GOING_AWAY = 1001;
const CLOSE_TIMEOUT_MS = 1000;

/** The close frame follows whatever is unsent. A client that does not answer it in time is cut off. */
export async function goAway(socket: WebSocket, closed: Promise<void>): Promise<void> {
  socket.close(GOING_AWAY, "The engine is shutting down.");
  socket.resume();
  if (!(await settlesWithin(closed, CLOSE_TIMEOUT_MS))) socket.terminate();
  await closed;
}
