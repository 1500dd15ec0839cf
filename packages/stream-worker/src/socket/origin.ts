import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import { hostnameOf, isLoopback, originOf } from "@iii-ts/http-host";

/**
 * Lets in programs, which send no origin, and local pages on any port: those of the browser's own machine, and those
 * of the address that it connected to. A name does not count as that address, since anyone can point one here.
 */
export function isOriginAllowed({ origin, host = "" }: IncomingHttpHeaders, allowed: string[] | "*"): boolean {
  if (origin === undefined || allowed === "*") return true;
  const exact = originOf(origin);
  if (exact === undefined) return false;
  const name = hostnameOf(new URL(exact).host) ?? "";
  const isLocal = isLoopback(name) || name.endsWith(".localhost") || (isIP(name) > 0 && name === hostnameOf(host));
  return isLocal || allowed.includes(exact);
}
