import { isIPv6 } from "node:net";
import { DEFAULT_PORT, parseEngineUrls } from "@iii-ts/protocol";
import { type Command, Option } from "commander";
import { type Environment, readVariable } from "../environment.ts";
import { Failure } from "../failure.ts";

export interface ConnectionOptions {
  url?: string;
  address?: string;
  port?: string;
  token?: string;
  timeoutMs: string;
}

export interface Connection {
  urls: string[];
  token: string | undefined;
  timeoutMs: number;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** An engine that listens on every interface is reached through loopback. */
const LOOPBACK_OF = new Map([
  ["0.0.0.0", "127.0.0.1"],
  ["::", "::1"],
]);

/** The options of every command that talks to a running engine. */
export function addConnectionOptions(command: Command, timeoutMs = 30_000): void {
  command
    .addOption(
      new Option("--url <url>", "the engine's URL, or several with commas (default: III_URL)").conflicts([
        "address",
        "port",
      ]),
    )
    .option("--address <host>", "the engine's host (default: III_HOST, else 127.0.0.1)")
    .option("--port <port>", `the engine's port (default: III_PORT, else ${DEFAULT_PORT})`)
    .option("--token <token>", "the listener's token (default: III_TOKEN)")
    .option("--timeout-ms <ms>", "how long to wait for a result", `${timeoutMs}`);
}

function wholeNumber(source: string, text: string, max: number): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= max) return Number(text);
  throw new Failure(`${source}: Expected a whole number from 1 to ${max}.`, "usage");
}

export function parseUrls(source: string, text: string): URL[] {
  return parseEngineUrls(text, (problem) => new Failure(`${source}: ${problem}`, "usage"));
}

function parseHost(source: string, text: string): string {
  const host = LOOPBACK_OF.get(text) ?? text;
  const hostname = isIPv6(host) ? `[${host}]` : host;
  if (!/[/@?#\\]/.test(hostname) && URL.canParse(`ws://${hostname}:1`)) return hostname;
  throw new Failure(
    `${source}: Expected only a host name or an IP address. A whole URL goes in --url or III_URL.`,
    "usage",
  );
}

function engineUrls({ url, address, port }: ConnectionOptions, env: Environment): URL[] {
  if (url !== undefined) return parseUrls("--url", url);
  const whole = readVariable(env, "III_URL");
  const parts = whole ? {} : env;
  const host = address ?? readVariable(parts, "III_HOST");
  const digits = port ?? readVariable(parts, "III_PORT");
  return parseUrls("III_URL", whole ?? `ws://127.0.0.1:${DEFAULT_PORT}`).map((target) => {
    if (host !== undefined) target.hostname = parseHost(address === undefined ? "III_HOST" : "--address", host);
    if (digits !== undefined) target.port = `${wholeNumber(port === undefined ? "III_PORT" : "--port", digits, 65535)}`;
    return target;
  });
}

/** Options win over `III_URL`, which wins over `III_HOST` and `III_PORT`. */
export function resolveConnection(options: ConnectionOptions, env: Environment): Connection {
  return {
    urls: engineUrls(options, env).map(({ href }) => href),
    token: options.token ?? readVariable(env, "III_TOKEN"),
    timeoutMs: wholeNumber("--timeout-ms", options.timeoutMs, LONGEST_TIMER_MS),
  };
}
