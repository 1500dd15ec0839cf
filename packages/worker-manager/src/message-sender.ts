import type { WebSocket } from "ws";

const BYTES_PER_PING = 256 * 1024;
const MOST_PARTS = 16;
/** A client's pongs wait behind what it is sending itself, and ws drops a connection on which 60 are waiting. */
const MOST_UNANSWERED_PINGS = 2 * MOST_PARTS;

/**
 * Sends text messages with pings among their bytes. A ping that waited behind megabytes on a slow link would be
 * answered too late, and the worker dropped as silent while it was busy reading. A large message waits off the heap.
 */
export function messageSender(socket: WebSocket): (message: string) => void {
  let bytesSincePing = 0;
  let lastSent = 0;
  let lastAnswered = 0;
  // Pings are numbered, because a client may answer only the latest of several.
  socket.on("pong", (number) => {
    lastAnswered = Number(number.toString()) || lastAnswered;
  });
  const sendPart = (part: string | Buffer, fin: boolean): void => {
    socket.send(part, { binary: false, fin });
    bytesSincePing += part.length;
    if (bytesSincePing < BYTES_PER_PING || lastSent - lastAnswered >= MOST_UNANSWERED_PINGS) return;
    bytesSincePing = 0;
    socket.ping(String(++lastSent));
  };
  return (message) => {
    if (message.length <= BYTES_PER_PING) return sendPart(message, true);
    const bytes = Buffer.from(message);
    const size = Math.max(BYTES_PER_PING, Math.ceil(bytes.length / MOST_PARTS));
    for (let start = 0; start < bytes.length; start += size) {
      sendPart(bytes.subarray(start, start + size), start + size >= bytes.length);
    }
  };
}
