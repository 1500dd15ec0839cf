import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Channels, Ends, Frames, Offer } from "@iii-ts/channels";
import { type Engine, EngineError, type JsonObject, type JsonText } from "@iii-ts/core";
import { codeOf, explain, parseJson, rawJson } from "@iii-ts/core/protocol";
import { warningsOf } from "@iii-ts/core/worker";
import { type HttpConfig, METHODS } from "../config.ts";
import { storesRequests } from "../routes/route.ts";
import type { Match, RouteTable } from "../routes/route-table.ts";
import { type Bodies, type Body, MEMORY_BYTES } from "./bodies.ts";
import type { EventStreams } from "./event-streams.ts";
import { failureReply, RETRY_SOON, Refusal } from "./failures.ts";
import type { Gate } from "./gate.ts";
import {
  channelFields,
  headOf,
  inputOf,
  isJson,
  jsonTextOf,
  type RequestHead,
  rawBodyField,
  traceOf,
} from "./input.ts";
import { headerIn, invalidReply, jsonReply, type Reply, replyOf, verdictOf } from "./reply.ts";
import type { Slots } from "./slots.ts";
import { Step } from "./step.ts";
import { StreamedReply } from "./streamed-reply.ts";
import type { Submissions } from "./submissions.ts";

/** The part of the timeout in which a handler that returned nothing has to start streaming. */
const STREAM_START_SHARE = 0.1;
const CLIENT_GONE = new EngineError("CLIENT_GONE", "The reply is no longer wanted.");

/** What the requests to one port share. */
export interface Shared {
  engine: Engine;
  config: HttpConfig;
  routes: RouteTable;
  gate: Gate;
  channels: Channels;
  bodies: Bodies;
  slots: Slots;
  submissions: Submissions;
  /** The config's, in order. */
  middleware: readonly string[];
  eventStreams: EventStreams;
}

/** One request, from its arrival to the end of its reply. It stands behind the handler's two channels. */
export class Exchange implements Ends {
  readonly #shared: Shared;
  readonly #request: IncomingMessage;
  readonly #response: ServerResponse;
  #corsHeaders: readonly string[] = [];
  #match!: Match;
  #head!: RequestHead;
  #body: Body | undefined;
  #isJson = false;
  /** The latest. */
  #step: Step | undefined;
  #offer: Offer | undefined;
  #stream: StreamedReply | undefined;

  constructor(shared: Shared, request: IncomingMessage, response: ServerResponse) {
    this.#shared = shared;
    this.#request = request;
    this.#response = response;
  }

  /** Never rejects. */
  async run(): Promise<void> {
    try {
      const reply = await this.#decide();
      if ("body" in reply) this.#send(reply);
      else await this.#sendStreamed(reply);
    } catch (error) {
      const reply = error instanceof Refusal ? error.reply : failureReply(error, this.#log(error));
      if (this.#response.headersSent) this.#response.destroy();
      else this.#send(reply);
    }
    if (this.#stream) this.#shared.eventStreams.remove(this.#stream);
    this.#stream?.cut();
    if (this.#offer) this.#shared.channels.withdraw(this.#offer);
    this.#body?.release();
  }

  read(): Frames {
    return (this.#body as Body).frames();
  }

  write(frames: Frames): void {
    const step = this.#step as Step;
    this.#stream = new StreamedReply(frames, this.#response);
    if (step.isOver) this.#stream.cut();
    else this.#stream.readHead().then(step.resolve, step.reject);
  }

  async #decide(): Promise<Reply | StreamedHead> {
    const { gate, routes, middleware } = this.#shared;
    const request = this.#request;
    const { method = "", url = "" } = request;
    this.#corsHeaders = gate.admit(request);
    const preflight = gate.preflight(request);
    if (preflight) return preflight;

    const queryAt = url.indexOf("?");
    const path = queryAt < 0 ? url : url.slice(0, queryAt);
    const match = routes.match(method, path);
    this.#match = match && routes.canServe(match) ? match : await this.#awaitRoute(method, path);
    this.#head = headOf(request, this.#match, queryAt < 0 ? "" : url.slice(queryAt + 1));

    const { route } = this.#match;
    const isGuarded = middleware.length > 0 || route.middleware.length > 0 || route.condition !== undefined;
    const early = isGuarded ? await this.#guard() : undefined;
    if (early) return early;
    this.#body ??= await this.#receive();
    if (storesRequests(route)) return await this.#submit();
    // An upload may have outlasted the worker.
    if (!routes.hasWorker(route.function_id)) await routes.awaitWorker(route.function_id);
    return await this.#callHandler();
  }

  async #awaitRoute(method: string, path: string): Promise<Match> {
    const { routes, engine } = this.#shared;
    const match = await routes.matchPatiently(method, path);
    if (match && routes.canServe(match)) return match;
    if (match) {
      const { method, path, function_id } = match.route;
      warningsOf(engine.log)({ method, path, function_id }, "A request found no worker for its route");
      throw new Refusal(503, "NO_WORKER", "No worker is serving this route now. Send the request again.", RETRY_SOON);
    }
    const allowed = METHODS.filter((other) => routes.match(other, path));
    if (allowed.length === 0) throw new Refusal(404, "NOT_FOUND", "There is no route at this path.");
    throw new Refusal(405, "METHOD_NOT_ALLOWED", "This path has no route for that method.", [
      "allow",
      allowed.join(", "),
    ]);
  }

  /** Gives the reply of the middleware that answers, if one does. The body is read only once somebody needs it. */
  async #guard(): Promise<Reply | undefined> {
    const { route } = this.#match;
    const early = await this.#askMiddleware(this.#shared.middleware);
    if (early) return early;
    const { condition } = route;
    if (condition !== undefined) {
      this.#body = await this.#receive();
      if ((await this.#ask(condition, async () => rawJson(await this.#input()))) === false)
        throw new Refusal(422, "CONDITION_NOT_MET", "The route's condition was not met.", [], { skipped: true });
    }
    return this.#askMiddleware(route.middleware);
  }

  async #askMiddleware(functionIds: readonly string[]): Promise<Reply | undefined> {
    const payload = { phase: "preHandler", request: this.#head, context: {} };
    for (const id of functionIds) {
      const reply = verdictOf(await this.#ask(id, () => payload));
      if (reply) return reply;
    }
    return undefined;
  }

  /** A guard may be in another worker than its route, and that one is redeployed too. */
  async #ask(functionId: string, payload: () => unknown): Promise<unknown> {
    await this.#shared.routes.awaitWorker(functionId);
    return this.#take(async (step) => step.resolve(await step.call(functionId, await payload())));
  }

  #receive(): Body | Promise<Body> {
    const { bodies, config } = this.#shared;
    this.#isJson = isJson(this.#request.headers);
    const name = this.#isJson || storesRequests(this.#match.route) ? "max_body_bytes" : "max_upload_bytes";
    return bodies.receive(this.#request, { name, bytes: config[name] });
  }

  async #input(more = ""): Promise<JsonText> {
    const isStored = storesRequests(this.#match.route);
    const bytes = this.#isJson || isStored ? await this.#body?.bytes() : undefined;
    if (!this.#isJson && this.#match.route.input === "body" && bytes?.length)
      throw new Refusal(415, "NOT_JSON", "This route takes JSON. Send it with Content-Type: application/json.");
    const body = bytes && this.#isJson ? jsonTextOf(bytes) : "null";
    return inputOf(this.#match, this.#head, body, bytes && isStored ? rawBodyField(bytes) : more);
  }

  #submit(): Promise<Reply> {
    const { route } = this.#match;
    const { headers } = this.#head;
    const identity = route.dedup && headers[route.dedup.header]?.toString();
    return this.#take(async (step) => {
      const request = parseJson(await this.#input()) as JsonObject;
      step.resolve(jsonReply(202, await this.#shared.submissions.submit(route, request, identity, step)));
    });
  }

  /** The first to come is the reply: a value that the handler returns, or the head that it streams. */
  #callHandler(): Promise<Reply | StreamedHead> {
    const { channels, config } = this.#shared;
    const { function_id, metadata } = this.#match.route;
    return this.#take(async (step) => {
      this.#offer = channels.offer(this);
      const input = rawJson(await this.#input(channelFields(this.#offer)));
      let result: unknown;
      try {
        result = await step.call(function_id, input, metadata);
      } catch (error) {
        if (!step.isOver) throw error;
        if (error !== CLIENT_GONE && !step.hasTimedOut) this.#log(error);
        return this.#stream?.cut();
      }
      if (step.isOver) return;
      if (result !== undefined && result !== null) return step.resolve(replyOf(result));
      // Its channel may connect after its result has arrived.
      step.after(config.default_timeout * STREAM_START_SHARE, () => {
        if (!this.#stream)
          step.reject(invalidReply("The handler returned nothing, and streamed nothing. Return { status_code: 204 }."));
      });
    });
  }

  /** A large body takes a slot for each part of its size, so that the slots also bound the bodies in memory. */
  #take<Outcome>(work: (step: Step) => Promise<void>): Promise<Outcome> {
    const { engine, slots, config } = this.#shared;
    const isLoaded = this.#isJson || storesRequests(this.#match.route);
    const weight = isLoaded ? Math.ceil((this.#body?.size ?? 0) / MEMORY_BYTES) || 1 : 1;
    this.#step = new Step(engine, traceOf(this.#request.headers));
    return this.#step.run(slots, weight, config.default_timeout, work) as Promise<Outcome>;
  }

  #send({ status, headers, body }: Reply): void {
    const hasBody = status !== 204 && status !== 304;
    this.#writeHead(status, hasBody ? [...headers, "content-length", String(Buffer.byteLength(body))] : headers);
    this.#response.end(hasBody ? body : undefined);
  }

  async #sendStreamed({ status, headers, isEventStream }: StreamedHead): Promise<void> {
    const stream = this.#stream as StreamedReply;
    this.#writeHead(status, headers);
    if (isEventStream) this.#shared.eventStreams.add(stream, this.#step?.executor);
    if (!(await stream.sendBody())) this.#step?.cancel(CLIENT_GONE);
  }

  #writeHead(status: number, own: string[]): void {
    const cors = this.#corsHeaders;
    const headers = cors.length === 0 || headerIn(own, "access-control-allow-origin") ? own : [...own, ...cors];
    if (this.#shared.engine.lifecycle.isShuttingDown) this.#response.shouldKeepAlive = false;
    this.#response.writeHead(status, headers);
  }

  /** Gives the id under which the log has the error. */
  #log(error: unknown): string {
    const error_id = randomBytes(8).toString("hex");
    const { method, path } = this.#match?.route ?? {};
    const fields = { error_id, method, path, function_id: this.#step?.functionId, code: codeOf(error) };
    const { stacktrace } = Object(error);
    this.#shared.engine.log.error({ ...fields, error: explain(error), stacktrace }, "An HTTP request failed");
    return error_id;
  }
}

type StreamedHead = Awaited<ReturnType<StreamedReply["readHead"]>>;
