import { once } from "node:events";
import type { ServerResponse } from "node:http";
import type { ReadableStreamDefaultReader } from "node:stream/web";
import type { Frame, Frames } from "@iii-ts/channels";
import { ignore, isJsonObject } from "@iii-ts/core/protocol";
import { headerIn, headersOf, invalidReply, statusOf } from "./reply.ts";

/** A reply that a handler writes to its `response` channel: text frames for the head, then the body. */
export class StreamedReply {
  readonly #reader: ReadableStreamDefaultReader<Frame>;
  readonly #response: ServerResponse;
  readonly #stopped = new AbortController();
  #status = 200;
  /** By name. A later frame replaces the values of an earlier one. */
  readonly #headers = new Map<string, string[]>();
  #first: Buffer | undefined;

  constructor(frames: Frames, response: ServerResponse) {
    this.#reader = frames.getReader();
    this.#response = response;
  }

  /** Resolves at the first data, or at the end of a reply that has none. Nothing has been sent by then. */
  async readHead(): Promise<{ status: number; headers: string[]; isEventStream: boolean }> {
    let next = await this.#reader.read();
    for (; typeof next.value === "string"; next = await this.#reader.read()) this.#readMessage(next.value);
    this.#first = next.value;
    const headers = [...this.#headers.values()].flat();
    const isEventStream = headerIn(headers, "content-type")?.startsWith("text/event-stream") ?? false;
    return { status: this.#status, headers, isEventStream };
  }

  /** Tells whether the whole body was sent. A reply that fails or is cut has no proper end, so its client can tell. */
  async sendBody(): Promise<boolean> {
    const response = this.#response;
    const { signal } = this.#stopped;
    response.strictContentLength = true;
    response.on("close", () => this.cut()).flushHeaders();
    if (response.destroyed || response.req.socket.destroyed) this.cut();
    try {
      let frame: Frame | undefined = this.#first;
      for (; frame !== undefined && response.req.method !== "HEAD"; frame = (await this.#reader.read()).value) {
        if (typeof frame !== "string" && !response.write(frame)) await once(response, "drain", { signal });
      }
      signal.throwIfAborted();
      response.end();
      await once(response, "finish", { signal }).catch(ignore);
      return frame === undefined;
    } catch (error) {
      response.destroy();
      if (signal.aborted) return false;
      throw error;
    }
  }

  /** Cuts the writer off. */
  cut(): void {
    this.#stopped.abort();
    this.#reader.cancel().catch(ignore);
  }

  #readMessage(text: string): void {
    const message: unknown = JSON.parse(text);
    const { type, status_code, headers } = isJsonObject(message) ? message : {};
    if (type === "set_status") this.#status = statusOf(status_code);
    else if (type === "set_headers") this.#merge(headersOf(headers, "content-length"));
    else throw invalidReply("A message on the response channel must be set_status or set_headers.");
  }

  #merge(headers: string[]): void {
    const names = headers.filter((_, index) => index % 2 === 0);
    for (const name of names) this.#headers.set(name, []);
    for (const [index, name] of names.entries()) this.#headers.get(name)?.push(name, headers[2 * index + 1] as string);
  }
}
