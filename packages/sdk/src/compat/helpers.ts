import type { Channel } from "../channels/channels.ts";
import type { IIIClient } from "../iii-client.ts";
import type { IStream } from "./stream.ts";

export { isChannelRef } from "../channels/channels.ts";

export function createChannel(iii: IIIClient, bufferSize?: number): Promise<Channel> {
  return iii.createChannel(bufferSize);
}

export function createStream<TData>(iii: IIIClient, name: string, stream: IStream<TData>): void {
  iii.createStream(name, stream);
}
