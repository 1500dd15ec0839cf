import type { ChannelWriter } from "../../channels/writer.ts";
import { streamingResponse } from "../../compat/http.ts";
import type { RouteReply } from "./types.ts";

export function isStreamed(body: unknown): boolean {
  return body instanceof Uint8Array || (typeof body === "object" && body !== null && Symbol.asyncIterator in body);
}

/** Resolves once the body is sent, or no longer wanted. A body that fails before its first part leaves room for a 500. */
export async function streamReply(writer: ChannelWriter, reply: RouteReply, signal: AbortSignal): Promise<void> {
  const { status_code = 200, headers = {}, body } = reply;
  const { stream } = writer;
  const response = streamingResponse(writer);
  const isWhole = body instanceof Uint8Array;
  const write = (part: unknown): Promise<unknown> => new Promise((resolve) => stream.write(part, resolve));
  let hasStarted = false;
  const start = (): void => {
    hasStarted = true;
    response.status(status_code);
    response.headers({ "content-type": "application/octet-stream", ...(isWhole && { "content-length": body.length }) });
    response.headers(headers);
  };
  const copy = async (): Promise<void> => {
    for await (const part of isWhole ? [body] : (body as AsyncIterable<unknown>)) {
      if (stream.destroyed) return;
      if (!hasStarted) start();
      await write(part);
    }
    if (!hasStarted) start();
    stream.end();
  };
  const closed = new Promise<void>((resolve) => stream.on("close", resolve));
  signal.addEventListener("abort", () => stream.destroy());
  if (signal.aborted) stream.destroy();
  try {
    // The body may be waiting for something that never comes.
    await Promise.race([copy().then(() => closed), closed]);
  } catch (error) {
    if (hasStarted) stream.destroy();
    throw error;
  }
}
