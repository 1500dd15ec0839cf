import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { unescape as decode } from "node:querystring";
import { ConfigError, duration, settings, z } from "@iii-ts/core";
import { messageOf } from "@iii-ts/core/protocol";
import type { Endpoint } from "./broker/connection.ts";

const DEFAULT_URL = "amqp://localhost:5672";
/** The broker drops a silent engine within three of these, which keeps a takeover under 30 s. */
const HEARTBEAT_SECONDS = 8;

const URL_ERROR =
  "Expected a URL such as amqp://user:password@host:5672/vhost, with special characters percent-encoded.";

const amqpUrl = z
  .url({ protocol: /^amqps?$/, hostname: /./, error: URL_ERROR, abort: true })
  // A bare / ? or # in a password makes a host of the user, and shows the password as part of the location.
  .refine((text) => !/\/\/.*[/?#].*@/.test(text), URL_ERROR);

export const configSchema = settings({
  amqp_url: amqpUrl.optional().describe("amqp://user:password@host:5672/vhost, or amqps:// for TLS."),
  url: amqpUrl.optional().describe("Another name for amqp_url."),
  prefix: z
    .string()
    .regex(/^(?!amq(\.|$))[\w.:-]{1,64}$/, 'Expected up to 64 letters, digits and _ . : - (RabbitMQ reserves "amq").')
    .default("iii")
    .describe("Starts every name in the broker. Engines with the same prefix share their queues."),
  tls: settings({
    ca_file: z.string().optional().describe("The authority that signed the server's certificate."),
    cert_file: z.string().optional().describe("A client certificate."),
    key_file: z.string().optional().describe("The client certificate's key."),
    servername: z.string().optional().describe("The name to expect in the server's certificate."),
  }).describe("Certificates for an amqps:// URL."),
  ack_timeout_ms: duration()
    .default(30 * 60_000)
    .describe("The broker's consumer_timeout. Change the two together."),
  connect_timeout_ms: duration().default(10_000).describe("How long to wait for the broker at start."),
});

export type Config = z.output<typeof configSchema>;

export async function resolveEndpoint({ amqp_url, url: alias, tls }: Config, baseDir: string): Promise<Endpoint> {
  if (amqp_url && alias) throw new ConfigError(["url"], "This is another name for amqp_url. Keep one of the two.");
  const url = new URL(amqp_url ?? alias ?? DEFAULT_URL);
  if (url.protocol === "amqp:" && Object.keys(tls).length > 0) {
    throw new ConfigError(["tls"], "These settings need a URL that starts with amqps://. Change it, or remove them.");
  }
  if (!url.searchParams.has("heartbeat")) url.searchParams.set("heartbeat", String(HEARTBEAT_SECONDS));
  const read = async (key: keyof typeof tls): Promise<Buffer | undefined> => {
    const path = tls[key];
    if (path === undefined) return undefined;
    return readFile(resolve(baseDir, path)).catch((cause) => {
      throw new ConfigError(["tls", key], `Cannot read this file: ${messageOf(cause)}`, { cause });
    });
  };
  return {
    url: url.href,
    location: `${url.protocol}//${url.host}${url.pathname}`,
    // amqplib would read percent-encoded bytes as Latin-1.
    login: url.username || url.password ? [decode(url.username), decode(url.password)] : undefined,
    tls: {
      ca: await read("ca_file"),
      cert: await read("cert_file"),
      key: await read("key_file"),
      servername: tls.servername,
    },
  };
}
