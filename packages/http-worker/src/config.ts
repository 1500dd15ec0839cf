import { duration, integer, settings, z } from "@iii-ts/core";
import { LIMITS, MIB } from "@iii-ts/core/protocol";
import { accessSettings, originOf } from "@iii-ts/http-host";
import { offlineRetention } from "@iii-ts/jobs";

export const NAME = "iii-http";

export const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"] as const;

export interface HttpConfig {
  host: string;
  port: number;
  allowed_hosts: string[];
  cors: { allowed_origins: string[]; allowed_methods: string[] };
  middleware: { function_id: string; priority: number }[];
  default_timeout: number;
  concurrency_request_limit: number;
  max_body_bytes: number;
  max_upload_bytes: number;
  offline_retention: number;
}

const originError = 'Expected an exact origin, such as https://app.example.com, or "*".';
const origin = z
  .string({ error: originError })
  .transform((text) => (text === "*" ? text : originOf(text)))
  .pipe(z.string({ error: originError }));

const cors = settings({
  allowed_origins: z.array(origin).default([]).describe('The sites whose pages may use the routes. "*" is every site.'),
  allowed_methods: z
    .array(
      z
        .string()
        .toUpperCase()
        .pipe(z.enum([...METHODS, "*"])),
    )
    .default([])
    .describe("The methods that they may use. Without a list, all."),
});

const middleware = settings({
  function_id: z.string().min(1).describe("Is asked before every route."),
  phase: z.literal("preHandler").optional().describe("The only phase."),
  priority: z.int().default(0).describe("The lowest runs first."),
});

export const httpConfig: z.ZodType<HttpConfig> = settings({
  host: accessSettings.host.describe("The address to listen on. The routes need no token."),
  port: integer(0, 65_535).default(3111).describe("The port to listen on. 0 picks a free one."),
  allowed_hosts: accessSettings.allowed_hosts,
  cors: cors.describe("What the pages of other sites may do. By default, nothing."),
  middleware: z.array(middleware).default([]).describe("Functions that may answer a request in place of its route."),
  default_timeout: duration()
    .default(30_000)
    .describe("How long a function may take to answer, or to start streaming."),
  concurrency_request_limit: integer(1).default(1024).describe("How many requests are with functions. More wait."),
  max_body_bytes: integer(1, LIMITS.messageBytes - MIB)
    .default(LIMITS.valueBytes)
    .describe("The largest body that is JSON, or is stored."),
  max_upload_bytes: integer(1)
    .default(128 * MIB)
    .describe("The largest other body."),
  offline_retention: offlineRetention.describe(
    "How long a route to a queue or a workflow is served while no worker holds it.",
  ),
});
