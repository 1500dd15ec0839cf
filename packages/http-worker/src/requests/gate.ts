import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { type AccessRule, isLoopback, originOf } from "@iii-ts/http-host";
import { type HttpConfig, METHODS } from "../config.ts";
import { Refusal } from "./failures.ts";
import type { Reply } from "./reply.ts";

const NO_HEADERS: readonly string[] = [];
const VARY: readonly string[] = ["vary", "Origin"];

/** The site whose page made a request: its origin, "null" if that is hidden, or nothing if it is not another site's doing. */
function foreignOrigin({ method, headers }: IncomingMessage): string | undefined {
  const { origin, host, referer = "", "sec-fetch-site": site } = headers;
  if (site === "same-origin" || site === "none") return undefined;
  if (origin !== undefined) {
    const isOwn = site === undefined && (origin === `http://${host}` || origin === `https://${host}`);
    return isOwn ? undefined : (originOf(origin) ?? "null");
  }
  // An image or a script is fetched without an Origin. A link that somebody follows may come from anywhere.
  if (site === undefined || (method === "GET" && headers["sec-fetch-dest"] === "document")) return undefined;
  return URL.canParse(referer) ? new URL(referer).origin : "null";
}

/** Keeps other sites' pages out, except as `cors` allows. A browser would hide only the reply, after the handler had run. */
export class Gate {
  readonly #access: AccessRule;
  readonly #checksEveryHost: boolean;
  readonly #origins: readonly string[];
  readonly #methods: readonly string[];
  /** The last that passed. Most requests repeat it, and the check is slow. */
  #known: { host?: string; address?: string } | undefined;

  constructor({ cors, allowed_hosts }: HttpConfig, access: AccessRule) {
    const { allowed_origins, allowed_methods } = cors;
    this.#access = access;
    this.#checksEveryHost = allowed_hosts.length > 0;
    this.#origins = allowed_origins;
    this.#methods = allowed_methods.length === 0 || allowed_methods.includes("*") ? METHODS : allowed_methods;
  }

  /** Gives the headers that every reply to this request gets, or throws a `Refusal`. */
  admit(request: IncomingMessage): readonly string[] {
    this.#checkHost(request);
    const origin = foreignOrigin(request);
    if (origin === undefined) return this.#origins.length > 0 ? VARY : NO_HEADERS;
    const allowed = this.#origins.find((each) => each === "*" || each === origin);
    if (!allowed) {
      const message = "Pages from that origin may not use these routes. Add it to cors.allowed_origins of iii-http.";
      throw new Refusal(403, "FOREIGN_ORIGIN", message);
    }
    if (!this.#methods.includes(askedMethod(request) ?? request.method ?? "")) {
      const message = "Other sites' pages may not use that method. Add it to cors.allowed_methods of iii-http.";
      throw new Refusal(403, "FOREIGN_METHOD", message);
    }
    return [...VARY, "access-control-allow-origin", allowed];
  }

  /** For a request that was admitted: the reply, if it is a browser's question before the real one. */
  preflight(request: IncomingMessage): Reply | undefined {
    if (askedMethod(request) === undefined) return undefined;
    const asked = request.headers["access-control-request-headers"] ?? "*";
    const headers = ["access-control-allow-methods", this.#methods.join(", "), "access-control-allow-headers", asked];
    return { status: 200, headers, body: "" };
  }

  /**
   * A page that reached this machine by rebinding its own name still sends that name. From the network, the names that
   * lead here are not known unless the config lists them.
   */
  #checkHost({ headers: { host }, socket }: IncomingMessage): void {
    const address = socket.localAddress;
    if (this.#known && host === this.#known.host && address === this.#known.address) return;
    const isChecked = this.#checksEveryHost || address === undefined || isLoopback(address);
    const refusal = isChecked ? this.#access.checkSource({ headers: { host }, socket }) : undefined;
    if (refusal) throw new Refusal(refusal.status, refusal.code, refusal.message);
    this.#known = { host, address };
  }
}

function askedMethod({ method, headers }: { method?: string; headers: IncomingHttpHeaders }): string | undefined {
  return method === "OPTIONS" && headers.origin !== undefined ? headers["access-control-request-method"] : undefined;
}
