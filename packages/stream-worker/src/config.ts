import { integer, settings, z } from "@iii-ts/core";
import { accessSettings } from "@iii-ts/http-host";

export const WORKER_NAME = "iii-stream";

export interface StreamWorkerConfig {
  host: string;
  port: number;
  auth_function?: string;
  allowed_origins: string[] | "*";
  bridge_url?: string;
  bridge_token?: string;
}

const anyOrigin = (list: unknown): unknown => (Array.isArray(list) && list.includes("*") ? "*" : list);

export const streamWorkerConfig: z.ZodType<StreamWorkerConfig> = settings({
  host: accessSettings.host.describe("The address that the socket listens on."),
  port: integer(0, 65_535).default(3112).describe("The socket's port. 0 takes any free one."),
  auth_function: z
    .string({ error: "Expected a function's id." })
    .min(1, { error: "Expected a function's id. To let everyone in, remove the key." })
    .optional()
    .describe("The function that decides who may connect."),
  allowed_origins: z
    .preprocess(
      anyOrigin,
      z.union([accessSettings.allowed_origins, z.literal("*")], {
        error: 'Expected a list of exact origins, such as [https://app.example.com], or "*".',
      }),
    )
    .describe("Origins of the pages that may connect, beside local ones. * allows all."),
  bridge_url: z
    .url({ protocol: /^wss?$/, error: "Expected the other engine's address, such as ws://10.0.0.5:49134." })
    .optional()
    .describe("Uses the streams of the engine that takes workers at this address, in place of keeping any."),
  bridge_token: accessSettings.token.describe("That engine's token."),
});
