/**
 * The program of the thread that keeps connections alive while the event loop is blocked. It is text, and uses only Node's own modules, so that
 * no bundler can lose or rewrite it.
 *
 * It asks the main thread for a sign of life on each beat. Any message is one, and a list replaces the lifelines.
 * After three beats without, it opens a WebSocket for each lifeline and pings `progress` on it, until the next message.
 * A load balancer may pick an engine that does not know the link, so it tries again until one confirms it.
 */
export const LIFELINE_THREAD = `
const { parentPort, workerData: { confirmation, progress } } = require("node:worker_threads");
const BEAT_MS = 500;
const BEATS_UNTIL_BLOCKED = 3;
const MOST_UNANSWERED_BEATS = 16;
// A ping frame, with a mask of zeros, for a payload of eight bytes.
const PING_HEAD = Buffer.from([0x89, 0x88, 0, 0, 0, 0]);
let lifelines = [];
let silentBeats = 0;
let held = [];

function hold({ url, headers }) {
  const line = { socket: undefined, request: undefined, retry: undefined, unansweredBeats: 0 };
  let misses = 0;
  const dial = () => {
    const key = require("node:crypto").randomBytes(16).toString("base64");
    const upgrade = { connection: "Upgrade", upgrade: "websocket", "sec-websocket-version": 13, "sec-websocket-key": key };
    const { request } = require(url.startsWith("https:") ? "node:https" : "node:http");
    line.unansweredBeats = 0;
    line.request = request(url, { agent: false, headers: { ...headers, ...upgrade } });
    line.request.on("error", () => {}).on("response", () => line.request.destroy());
    line.request.on("upgrade", (answer, socket) => {
      line.socket = socket.on("error", () => {}).on("close", redial).on("end", () => socket.destroy());
      socket.on("data", () => (line.unansweredBeats = misses = 0));
      if (!answer.headers[confirmation]) socket.destroy();
    });
    line.request.on("close", () => line.socket || redial()).end();
  };
  const redial = () => {
    line.socket = line.request = undefined;
    if (held.includes(line)) line.retry = setTimeout(dial, Math.min(5 * ++misses, 5000));
  };
  dial();
  return line;
}

function cut({ socket, request }) {
  (socket ?? request)?.destroy();
}

parentPort.on("message", (news) => {
  lifelines = news ?? lifelines;
  silentBeats = 0;
  for (const line of held.splice(0)) {
    clearTimeout(line.retry);
    cut(line);
  }
});

setInterval(() => {
  if (silentBeats++ === 0) parentPort.postMessage(null);
  if (silentBeats === BEATS_UNTIL_BLOCKED + 1) held = lifelines.map(hold);
  for (const line of held) {
    if (++line.unansweredBeats > MOST_UNANSWERED_BEATS) cut(line);
    else line.socket?.write(Buffer.concat([PING_HEAD, new Uint8Array(progress.buffer)]));
  }
}, BEAT_MS);
`;
