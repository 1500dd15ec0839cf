import type { Stream } from "node:stream";
import { CHANNEL_KEY_HEADER, CHANNEL_PATH, type ChannelRef } from "@iii-ts/protocol";
import { WebSocket } from "ws";
import type { EngineAddress } from "../connection/link.ts";
import { InvocationError } from "../errors.ts";

export const NORMAL_CLOSURE = 1000;
const HANDSHAKE_TIMEOUT_MS = 10_000;

/** Where the ends of a channel connect. */
export interface ChannelHost {
  /** Throws if there is no engine to connect to. */
  address(): EngineAddress;
  /** Hears of the failures for which the program has no listener. */
  report?(error: InvocationError): void;
}

export function hostOf(given: string | ChannelHost): ChannelHost {
  return typeof given === "string" ? { address: () => ({ url: new URL(given), headers: {} }) } : given;
}

export function broken(why: string): InvocationError {
  return new InvocationError({ code: "CHANNEL_BROKEN", message: why });
}

export function openSocket(host: ChannelHost, { channel_id, access_key, direction }: ChannelRef): WebSocket {
  const { url: engine, headers } = host.address();
  const url = new URL(engine);
  url.pathname = `${url.pathname.replace(/\/$/, "")}${CHANNEL_PATH}${encodeURIComponent(channel_id)}`;
  url.searchParams.set("dir", direction);
  return new WebSocket(url, {
    headers: { ...headers, [CHANNEL_KEY_HEADER]: access_key },
    handshakeTimeout: HANDSHAKE_TIMEOUT_MS,
    perMessageDeflate: false,
  });
}

export function unopened({ message }: Error): InvocationError {
  const isUnknown = message.endsWith("404");
  return broken(
    isUnknown ? "The channel has ended or expired, or this end has been used." : `It did not open: ${message}`,
  );
}

/** The other end can fail a stream at any time, and that must not end this process. */
export function reporting<Kind extends Stream>(stream: Kind, { report }: ChannelHost): Kind {
  return report
    ? stream.on(
        "error",
        (error) =>
          stream.listenerCount("error") === 1 &&
          report(error instanceof InvocationError ? error : broken(error.message)),
      )
    : stream;
}
