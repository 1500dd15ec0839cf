import type { IIIClient } from "../iii-client.ts";
import type { IStream } from "./stream.ts";

/** Rejects with `UNSUPPORTED`. */
export function createChannel(iii: IIIClient, bufferSize?: number): Promise<never> {
  return iii.createChannel(bufferSize);
}

export function createStream<TData>(iii: IIIClient, name: string, stream: IStream<TData>): void {
  iii.createStream(name, stream);
}
