import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { ConfigError, z } from "@iii-ts/core";
import { TOKEN_PATTERN } from "@iii-ts/core/protocol";
import { hostnameOf, isLoopback, originOf } from "./addresses.ts";

export interface AccessConfig {
  /** The address to listen on. */
  host: string;
  token?: string;
  auth?: "none";
  allowed_origins: string[];
  allowed_hosts: string[];
}

/** Node's `IncomingMessage` fits. */
export interface AccessRequest {
  url?: string;
  headers: IncomingHttpHeaders;
  socket: { localAddress?: string };
}

/** `message` repeats nothing from the request, so it is safe to send and to log. */
export interface Refusal {
  status: number;
  code: string;
  message: string;
  /** Whether it is part of normal operation, and so is not logged. */
  isRoutine?: boolean;
}

function listOf(canonical: (text: string) => string | undefined, error: string): z.ZodType<string[]> {
  const item = z.string({ error }).transform(canonical).pipe(z.string({ error }));
  return z.array(item, { error: "Expected a list." }).default([]);
}

const hostError = "Expected an address or a host name, such as 127.0.0.1 or 0.0.0.0.";
const tokenError = "Expected a text of visible ASCII characters. Quote it if it looks like a number.";

/** The keys of an `AccessConfig`, to spread into a worker's `settings`. */
export const accessSettings = {
  host: z
    .string({ error: hostError })
    .min(1, { error: hostError })
    .default("127.0.0.1")
    .describe("The address to listen on. Any but loopback needs a token, or auth: none."),
  token: z
    .string({ error: tokenError })
    .trim()
    .regex(TOKEN_PATTERN, { error: tokenError })
    .optional()
    .describe("What clients must present."),
  auth: z
    .literal("none", { error: 'The only value is "none". To require a token, set token instead.' })
    .optional()
    .describe("none lets in anyone who reaches the port."),
  allowed_origins: listOf(originOf, "Expected an exact origin, such as https://app.example.com.").describe(
    "Origins of other sites' pages that may connect.",
  ),
  allowed_hosts: listOf(hostnameOf, "Expected an exact host name, such as engine.internal.").describe(
    "Host names to accept beside the listener's own.",
  ),
};

const FOREIGN_HOST: Refusal = {
  status: 403,
  code: "FOREIGN_HOST",
  message: "This engine does not answer to that host name. Add the name to allowed_hosts in its config.",
};
const FOREIGN_ORIGIN: Refusal = {
  status: 403,
  code: "FOREIGN_ORIGIN",
  message: "Pages from that origin may not use this engine. Add the origin to allowed_origins in its config.",
};
const TOKEN_MISSING: Refusal = {
  status: 401,
  code: "TOKEN_MISSING",
  message: 'This engine needs its token. Send it as "Authorization: Bearer TOKEN" or as ?token=TOKEN.',
};
const TOKEN_WRONG: Refusal = { status: 401, code: "TOKEN_WRONG", message: "That is not this engine's token." };

/** Of one length, so that comparing two reveals neither a token's content nor its size. */
function fingerprint(token: string): Buffer {
  return createHash("sha256").update(token).digest();
}

function tokensOf({ url = "", headers }: AccessRequest): string[] {
  const bearer = /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1];
  // No token holds a space, so one in the query was a "+" that nobody escaped.
  const query = new URLSearchParams(/\?.*/.exec(url)?.[0]).get("token")?.replaceAll(" ", "+");
  return [bearer, query].filter((token): token is string => Boolean(token));
}

/** Who may use a listener, over WebSocket or plain HTTP. */
export class AccessRule {
  readonly #config: AccessConfig;
  readonly #token: Buffer | undefined;

  /** Throws a `ConfigError` rather than leave a listener open to the network by accident. */
  constructor(config: AccessConfig) {
    const { host, token, auth } = config;
    if (token && auth) throw new ConfigError(["auth"], "auth: none contradicts the token. Remove one of them.");
    if (!token && !auth && !isLoopback(host)) {
      throw new ConfigError(
        ["host"],
        `Other machines can reach ${JSON.stringify(host)}. Set a token that is not empty, or set auth: none to let in everyone who can reach it.`,
      );
    }
    this.#config = config;
    this.#token = token ? fingerprint(token) : undefined;
  }

  /** `undefined` lets the request in. */
  check(request: AccessRequest): Refusal | undefined {
    return this.checkSource(request) ?? this.#checkToken(request);
  }

  /** The part of `check` that keeps other sites' pages out, for routes that need no token. */
  checkSource(request: AccessRequest): Refusal | undefined {
    if (!this.#isHostAllowed(request)) return FOREIGN_HOST;
    return this.#isOriginAllowed(request) ? undefined : FOREIGN_ORIGIN;
  }

  /** A page that reached us by rebinding its own name still sends that name. It cannot know a token. */
  #isHostAllowed({ headers, socket }: AccessRequest): boolean {
    const { host, allowed_hosts: allowed } = this.#config;
    if (this.#token && allowed.length === 0) return true;
    const name = hostnameOf(headers.host ?? "");
    if (name === undefined) return false;
    const own = [host, socket.localAddress ?? host].map(hostnameOf);
    return isLoopback(name) || own.includes(name) || allowed.includes(name);
  }

  /** Sound only after the Host check, because a page served from that Host counts as our own. */
  #isOriginAllowed({ headers }: AccessRequest): boolean {
    if (headers.origin === undefined) return true;
    const origin = originOf(headers.origin);
    const own = ["http", "https"].map((scheme) => originOf(`${scheme}://${headers.host ?? ""}`));
    return origin !== undefined && (own.includes(origin) || this.#config.allowed_origins.includes(origin));
  }

  #checkToken(request: AccessRequest): Refusal | undefined {
    const expected = this.#token;
    if (!expected) return undefined;
    const offered = tokensOf(request);
    if (offered.length === 0) return TOKEN_MISSING;
    return offered.some((token) => timingSafeEqual(fingerprint(token), expected)) ? undefined : TOKEN_WRONG;
  }
}
