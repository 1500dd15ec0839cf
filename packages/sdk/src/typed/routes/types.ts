import type { Readable } from "node:stream";
import type { FunctionRef, Trigger } from "../../registrations/types.ts";
import type { Unchecked } from "../../unchecked.ts";
import type { Callable, Handler } from "../functions.ts";
import type { Schema } from "../validation.ts";

export type HttpMethod = "GET" | "POST" | "PUT" | "PATCH" | "DELETE" | "HEAD" | "OPTIONS";

/** Such as `GET /users/:id`. */
export type RouteAddress = `${HttpMethod} /${string}`;

type NameIn<Segment> = Segment extends `:${infer Name}` | `{*${infer Name}}`
  ? Name
  : Segment extends `{${infer Name}}`
    ? Name
    : never;
type NamesIn<Path> = Path extends `${infer First}/${infer Rest}` ? NameIn<First> | NamesIn<Rest> : NameIn<Path>;

type Texts = Record<string, string | undefined>;

export interface RouteRequest<Address = RouteAddress, Body = unknown, Query = Texts> {
  readonly method: HttpMethod;
  /** Percent-decoded. */
  readonly params: Record<NamesIn<Address>, string>;
  readonly query: Query;
  /** By their names in lower case. */
  readonly headers: Texts;
  /** Parsed if it is JSON, and otherwise `null`. */
  readonly body: Body;
  /** The body as it was sent, such as for checking a signature. */
  bytes(): Promise<Buffer>;
  /** The same, for a body that is too large for memory. Use one of the two. */
  stream(): Readable;
  /** Reads a form, with or without files. */
  formData(): Promise<FormData>;
}

export interface RouteReply {
  /** Default: 200. */
  status_code?: number;
  headers?: Record<string, string | number | string[]>;
  /** Bytes, and an async iterable of bytes or texts, are streamed. The rest is JSON, except a text with a content type. */
  body?: unknown;
}

interface Guards {
  condition_function_id?: string;
  middleware_function_ids?: string[];
}

interface Deduplication {
  /** Requests with the same value of this header are stored once. */
  dedup_header?: string;
  /** For how long, on a route with a queue. Default: `3d`. */
  dedup_window?: number | string;
}

export interface RouteOptions<Body = unknown, Query = Texts> extends Guards, Deduplication {
  /** The id of the handler's function. Default: `http::` and the address. */
  id?: string;
  /** A request that fails one of these gets 400. With `queue`, its job is dead-lettered. */
  body?: Schema<unknown, Body>;
  query?: Schema<unknown, Query>;
  /** Stores each request as a job and answers 202, also while no worker runs. The handler runs the job. */
  queue?: string;
}

/** Where a route without a handler puts each request's JSON body. */
export type RouteTarget = Guards &
  (
    | ({ enqueue: Callable<Unchecked, unknown>; queue?: string } & Deduplication)
    | ({ start: { readonly id: string; readonly isWorkflow: true } } & Pick<Deduplication, "dedup_header">)
  );

/** A handler that returns nothing answers 204. */
// biome-ignore lint/suspicious/noConfusingVoidType: a handler may have no `return`.
export type RouteHandler<Request> = Handler<Request, RouteReply | void>;

export interface Routing {
  /** Serves a handler at a method and a path. The engine needs `iii-http`. */
  route<Address extends RouteAddress>(address: Address, handler: RouteHandler<RouteRequest<Address>>): FunctionRef;
  route<Address extends RouteAddress, Body = unknown, Query = Texts>(
    address: Address,
    options: RouteOptions<Body, Query>,
    handler: RouteHandler<RouteRequest<Address, Body, Query>>,
  ): FunctionRef;
  route(address: RouteAddress, target: RouteTarget): Trigger;
}
