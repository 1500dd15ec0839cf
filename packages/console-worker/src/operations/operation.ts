import type { Engine, z } from "@iii-ts/core";
import { parseRequest } from "@iii-ts/core/worker";

export interface Operation<Request, Result> {
  /** A request with a key that it does not name is refused. */
  schema: z.ZodType<unknown, Request>;
  answer(engine: Engine, request: unknown): Promise<Result>;
}

export function operation<Parsed, Request, Result>(
  schema: z.ZodType<Parsed, Request>,
  run: (engine: Engine, request: Parsed) => Promise<Result>,
): Operation<Request, Result> {
  return { schema, answer: (engine, request) => run(engine, parseRequest(schema, request)) };
}
