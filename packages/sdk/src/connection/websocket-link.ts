import { randomUUID } from "node:crypto";
import {
  corkedWriter,
  DEFAULT_PORT,
  HANDOVER_HEADER,
  LINK_HEADER,
  PACKING_HEADER,
  Packer,
  parseEngineUrls,
  SOCKET_OPTIONS,
  TOKEN_PATTERN,
  unpack,
  watchSilence,
} from "@iii-ts/protocol";
import { WebSocket } from "ws";
import { invalidArgument } from "../failures.ts";
import type { InitOptions } from "../options.ts";
import { addLifeline } from "./lifeline.ts";
import type { Dial, Link, LinkEnd, LinkEvents } from "./link.ts";

const HANDSHAKE_TIMEOUT_MS = 10_000;
const NORMAL_CLOSURE = 1000;
const INTERNAL_ERROR = 1011;
const REMEDIES: Record<number, string> = {
  401: "Pass the engine's token as the token option, or set III_TOKEN",
  403: "Check allowed_hosts and allowed_origins in the engine's config",
};

function bearer(text: string | undefined): Record<string, string> {
  const token = text?.trim();
  if (!token) return {};
  if (TOKEN_PATTERN.test(token)) return { authorization: `Bearer ${token}` };
  throw invalidArgument("A token holds only visible ASCII characters. Check the token option and III_TOKEN.");
}

function headersOf({ token, headers }: InitOptions): Record<string, string> {
  const given = Object.entries(headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
  return {
    [PACKING_HEADER]: "1",
    [HANDOVER_HEADER]: "1",
    ...bearer(token ?? process.env.III_TOKEN),
    ...Object.fromEntries(given),
    ...bearer(token),
  };
}

function openLink(url: URL, headers: Record<string, string>, events: LinkEvents): Link {
  const key = randomUUID();
  const socket = new WebSocket(url, {
    ...SOCKET_OPTIONS,
    headers: { ...headers, [LINK_HEADER]: key },
    handshakeTimeout: HANDSHAKE_TIMEOUT_MS,
  });
  let takesLifeline = false;
  let hasHandover = false;
  let write = (frame: string): void => socket.send(frame);
  const packer = new Packer(write);
  let countBytesRead = (): number => 0;
  let end: LinkEnd | undefined;
  const endWith = (cause: string, isRefusal = false): void => {
    end ??= { cause: `${url.protocol}//${url.host}: ${cause}.`, isRefusal };
  };

  socket.on("upgrade", ({ socket: stream, headers: answer }) => {
    write = answer[PACKING_HEADER] ? packer.write : corkedWriter(stream, write);
    takesLifeline = LINK_HEADER in answer;
    hasHandover = HANDOVER_HEADER in answer;
    stream.on("drain", () => events.flushed());
    socket.on("open", () => {
      countBytesRead = () => stream.bytesRead;
      watchSilence(socket, countBytesRead, () => endWith("the engine went silent"));
      events.opened();
    });
  });
  socket.on("unexpected-response", (_request, { statusCode = 0 }) => {
    const remedy = REMEDIES[statusCode];
    endWith(remedy ? `HTTP ${statusCode}. ${remedy}` : `HTTP ${statusCode}`, remedy !== undefined);
    socket.terminate();
  });
  socket.on("message", (data) => {
    for (const frame of unpack(data.toString())) events.received(frame);
  });
  socket.on("error", (error: NodeJS.ErrnoException) => endWith(error.code ?? error.message));
  socket.on("close", (code) => {
    endWith(`closed with code ${code}`);
    events.closed(end as LinkEnd);
  });

  return {
    send: (frame) => write(frame),
    address: { url, headers },
    get bytesRead() {
      return countBytesRead();
    },
    get unsentBytes() {
      return socket.bufferedAmount;
    },
    get hasHandover() {
      return hasHandover;
    },
    close(isCrash) {
      packer.flush();
      socket.close(isCrash ? INTERNAL_ERROR : NORMAL_CLOSURE);
    },
    terminate: () => socket.terminate(),
    probe(onAnswer) {
      // The answer to an earlier ping may still be unread.
      const question = randomUUID();
      const listen = (answer: Buffer): void => {
        if (answer.toString() !== question) return;
        socket.off("pong", listen);
        onAnswer();
      };
      socket.on("pong", listen).ping(question);
    },
    outlastBlocking(onFailure) {
      if (takesLifeline) socket.once("close", addLifeline(url, headers, key, onFailure));
    },
  };
}

/** One for each engine. */
export function webSocketDials(address: string | readonly string[] | undefined, options: InitOptions): Dial[] {
  // `iii workflow check` sets the first, so that the build which it starts cannot reach a real engine.
  const { III_CHECK_URL, III_URL } = process.env;
  const urls = parseEngineUrls(III_CHECK_URL || address || III_URL || `ws://127.0.0.1:${DEFAULT_PORT}`, (problem) =>
    invalidArgument(`${address ? "The engine's address" : "III_URL"} is not a WebSocket URL. ${problem}`),
  );
  const headers = headersOf(options);
  return urls.map((url) => (events) => openLink(url, headers, events));
}
