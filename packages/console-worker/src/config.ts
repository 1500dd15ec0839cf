import { integer, settings, type z } from "@iii-ts/core";
import { type AccessConfig, accessSettings } from "@iii-ts/http-host";

export const USUAL_PORT = 3113;

export interface ConsoleConfig extends AccessConfig {
  /** 0 picks a free one. Without it: the usual port if that is free, else any. */
  port?: number;
}

export const consoleConfig: z.ZodType<ConsoleConfig> = settings({
  ...accessSettings,
  port: integer(0, 65_535).optional().describe(`The page's port. Default: ${USUAL_PORT} if it is free, else any.`),
});

/**
 * Fills in what the console's settings leave out, so that it is never easier to enter than a listener.
 * `auth: none` carries over only from a listener on the same host. Origins never do: they name other sites.
 */
export function followListeners(own: AccessConfig, listeners: readonly AccessConfig[]): AccessConfig {
  const allowed_hosts = [own, ...listeners].flatMap((each) => each.allowed_hosts);
  if (own.token || own.auth) return { ...own, allowed_hosts };
  const token = listeners.find((listener) => listener.token)?.token;
  if (token) return { ...own, allowed_hosts, token };
  return { ...own, allowed_hosts, auth: listeners.find(({ host, auth }) => auth && host === own.host)?.auth };
}
