import { settlesWithin, stringifyJson } from "@iii-ts/protocol";
import { invalidArgument } from "../../failures.ts";
import type { RouteReply } from "./types.ts";

/** Often enough for proxies to keep a quiet stream open. */
const HEARTBEAT_MS = 15_000;
const COMMENT = ":\n\n";

export interface ServerSentEvent {
  /** A text is sent as it is, and anything else as JSON. */
  data: unknown;
  event?: string;
  /** A browser that connects again sends the latest as the header `last-event-id`. */
  id?: string | number;
}

function line(name: string, value: string | number | undefined): string {
  if (value === undefined) return "";
  if (/[\r\n\0]/.test(String(value))) throw invalidArgument(`An event's ${name} cannot hold a line break or a NUL.`);
  return `${name}: ${value}\n`;
}

function textOf({ data, event, id }: ServerSentEvent): string {
  const lines = (typeof data === "string" ? data : stringifyJson(data)).split(/\r\n|\r|\n/);
  return `${line("event", event)}${line("id", id)}${lines.map((each) => `data: ${each}\n`).join("")}\n`;
}

async function* textsOf(events: AsyncIterable<ServerSentEvent> | Iterable<ServerSentEvent>): AsyncGenerator<string> {
  const source = (async function* () {
    yield* events;
  })();
  try {
    // Sends the head without waiting for an event.
    yield "";
    for (;;) {
      const next = source.next();
      while (!(await settlesWithin(next, HEARTBEAT_MS))) yield COMMENT;
      const { done, value } = await next;
      if (done) return;
      yield textOf(value);
    }
  } finally {
    await source.return();
  }
}

/** A route's reply of server-sent events. The handler's `signal` fires when the client has gone. */
export function eventStream(events: AsyncIterable<ServerSentEvent> | Iterable<ServerSentEvent>): RouteReply {
  const headers = { "content-type": "text/event-stream", "cache-control": "no-cache", "x-accel-buffering": "no" };
  return { headers, body: textsOf(events) };
}
