import type { IIIClient } from "../iii-client.ts";

/** Rejects with `UNSUPPORTED`. */
export function createChannel(iii: IIIClient, bufferSize?: number): Promise<never> {
  return iii.createChannel(bufferSize);
}

/** Throws `UNSUPPORTED`. */
export function createStream(iii: IIIClient, name: string, stream: unknown): void {
  iii.createStream(name, stream);
}
