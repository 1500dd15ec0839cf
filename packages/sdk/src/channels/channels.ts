import { type ChannelRef, isJsonObject } from "@iii-ts/protocol";
import type { Connection } from "../connection/connection.ts";
import { ChannelReader } from "./reader.ts";
import { broken, type ChannelHost } from "./socket.ts";
import { ChannelWriter } from "./writer.ts";

/** Either end, or its reference, can be sent in a call. The handler gets it as an end. */
export interface Channel {
  writer: ChannelWriter;
  reader: ChannelReader;
  writerRef: ChannelRef;
  readerRef: ChannelRef;
}

export function isChannelRef(value: unknown): value is ChannelRef {
  if (!isJsonObject(value) || (value.direction !== "read" && value.direction !== "write")) return false;
  return typeof value.channel_id === "string" && typeof value.access_key === "string";
}

export function channelHost(connection: () => Connection | undefined, report: ChannelHost["report"]): ChannelHost {
  return {
    report,
    address() {
      const address = connection()?.address;
      if (address) return address;
      throw broken("A channel needs a WebSocket to an engine, and this client has none.");
    },
  };
}

export function channelOf(host: ChannelHost, { writer, reader }: { writer: ChannelRef; reader: ChannelRef }): Channel {
  return {
    writer: new ChannelWriter(host, writer),
    reader: new ChannelReader(host, reader),
    writerRef: writer,
    readerRef: reader,
  };
}

/** Puts an end in place of each reference in a payload that has just been parsed. */
export function withEnds(value: unknown, host: ChannelHost): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (isChannelRef(value)) return new (value.direction === "read" ? ChannelReader : ChannelWriter)(host, value);
  const fields = value as Record<string, unknown>;
  // The rest of an HTTP request is a stranger's data.
  const names =
    isChannelRef(fields.request_body) && "trigger" in fields ? ["request_body", "response"] : Object.keys(fields);
  for (const name of names) if (typeof fields[name] === "object") fields[name] = withEnds(fields[name], host);
  return value;
}
