import { unescape as percentDecoded } from "node:querystring";
import { Readable } from "node:stream";
import { codeOf, messageOf, optionsCheck } from "@iii-ts/protocol";
import type { InternalHttpRequest } from "../../compat/http.ts";
import { InvocationError } from "../../errors.ts";
import { invalidArgument } from "../../failures.ts";
import type { FunctionHandler } from "../../handlers/context.ts";
import { together } from "../../registrations/announcements.ts";
import type { Unchecked } from "../../unchecked.ts";
import { type Base, orNoRetry } from "../base.ts";
import { runContext } from "../functions.ts";
import { validate, validateReceived } from "../validation.ts";
import { isStreamed, streamReply } from "./streamed-reply.ts";
import type {
  HttpMethod,
  RouteHandler,
  RouteOptions,
  RouteReply,
  RouteRequest,
  RouteTarget,
  Routing,
} from "./types.ts";

/** A request that was stored has its bytes in place of channels. */
type Input = InternalHttpRequest & { raw_body_base64?: string };

const GUARDS = { condition_function_id: true, middleware_function_ids: true } as const;
const STORING = { queue: true, dedup_header: true, dedup_window: true } as const;
const checkOptions = optionsCheck<RouteOptions>("route", { id: true, body: true, query: true, ...GUARDS, ...STORING });
const checkTarget = optionsCheck<Record<string, unknown>>("route", {
  enqueue: true,
  start: true,
  ...GUARDS,
  ...STORING,
});

/** The request's fault, as opposed to the handler's. */
class BadRequest extends InvocationError {
  constructor(cause: unknown) {
    super({ code: "VALIDATION_FAILED", message: messageOf(cause).replace(/^VALIDATION_FAILED: /, "") });
  }
}

class ReceivedRequest implements RouteRequest<Unchecked, unknown, unknown> {
  readonly method: HttpMethod;
  readonly params: Record<string, string>;
  readonly headers: Record<string, string>;
  query: unknown;
  body: unknown;
  readonly #input: Input;
  #bytes: Promise<Buffer> | undefined;

  constructor(input: Input) {
    this.method = input.method as HttpMethod;
    this.params = input.path_params;
    this.headers = input.headers;
    this.query = input.query_params;
    this.body = input.body;
    this.#input = input;
    for (const name in this.params) this.params[name] = percentDecoded(this.params[name] as string);
  }

  // Arrow functions, so that a handler may destructure them.
  readonly stream = (): Readable => {
    const { raw_body_base64: stored, request_body: reader } = this.#input;
    return stored === undefined ? reader.stream : Readable.from(Buffer.from(stored, "base64"));
  };

  readonly bytes = (): Promise<Buffer> => {
    this.#bytes ??= this.stream().toArray().then(Buffer.concat);
    return this.#bytes;
  };

  readonly formData = async (): Promise<FormData> => {
    const form = new Response(await this.bytes(), { headers: { "content-type": this.headers["content-type"] ?? "" } });
    return form
      .formData()
      .catch((error) => Promise.reject(new BadRequest(`The body is not a form. ${messageOf(error)}`)));
  };

  async check({ query, body }: RouteOptions<unknown, unknown>): Promise<void> {
    try {
      this.query = await validate(query, this.query, () => "The query");
      this.body = await validateReceived(body, this.body, () => "The body");
    } catch (error) {
      throw codeOf(error) === "VALIDATION_FAILED" ? new BadRequest(error) : error;
    }
  }
}

function serving(base: Base, options: RouteOptions, handler: RouteHandler<ReceivedRequest>): FunctionHandler<Input> {
  const hasSchema = options.body !== undefined || options.query !== undefined;
  return async (input, metadata, context): Promise<RouteReply | undefined> => {
    const request = new ReceivedRequest(input);
    try {
      if (hasSchema) await request.check(options);
      const reply = (await handler(request, runContext(base, metadata, context))) ?? { status_code: 204 };
      if (input.raw_body_base64 !== undefined) return undefined;
      if (!isStreamed(reply.body)) return reply;
      return void (await streamReply(input.response, reply, context.signal));
    } catch (error) {
      if (!(error instanceof BadRequest)) throw error;
      if (input.raw_body_base64 !== undefined) return orNoRetry(() => Promise.reject(error));
      const message = error.message.replace(/^VALIDATION_FAILED: /, "");
      return { status_code: 400, body: { error: { code: error.code, message } } };
    }
  };
}

function targetOf(target: RouteTarget): { function_id: string; config: object } {
  checkTarget(target as Unchecked);
  if ("start" in target) {
    const { start, ...rest } = target;
    return { function_id: start?.id, config: { ...rest, workflow: true, input: "body" } };
  }
  const { enqueue, ...rest } = target;
  if (!enqueue) throw invalidArgument("A route needs a handler, or one of the options enqueue and start.");
  return { function_id: enqueue.id, config: { queue: enqueue.queue ?? "default", ...rest, input: "body" } };
}

export function routing(base: Base): Routing {
  const { client } = base;
  function route(address: string, second: Unchecked = {}, third?: RouteHandler<ReceivedRequest>): unknown {
    const [, http_method, api_path] = /^([A-Z]+) (\/.*)$/.exec(address) ?? [];
    if (!api_path) throw invalidArgument('A route\'s address is a method and a path, such as "GET /users/:id".');
    const bind = (function_id: string, config: object): ReturnType<typeof client.registerTrigger> =>
      client.registerTrigger({ type: "http", function_id, config: { ...config, http_method, api_path } });
    const [options, handler] = typeof second === "function" ? [{}, second] : [second, third];
    if (!handler) {
      const { function_id, config } = targetOf(options);
      return bind(function_id, config);
    }
    checkOptions(options);
    const { id = `http::${address}`, body: _, query: __, ...config } = options;
    const added = client.registerFunction(id, serving(base, options, handler));
    return { id, ...together(bind(id, config), added) };
  }
  return { route: route as Routing["route"] };
}
