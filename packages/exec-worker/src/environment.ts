import type { Engine } from "@iii-ts/core";
import { LISTENER_LABEL, labelsOf, listenerAccess } from "@iii-ts/http-host";

const LOOPBACK_OF: Record<string, string> = { "0.0.0.0": "127.0.0.1", "[::]": "[::1]" };

/** The engine's own variables, and those that lead a client to its first listener. Call it once that listens. */
export function commandEnvironment(engine: Engine): NodeJS.ProcessEnv {
  const [address] = [...labelsOf(engine)].find(([, label]) => label === LISTENER_LABEL) ?? [];
  if (!address) return process.env;
  const url = new URL(address);
  url.hostname = LOOPBACK_OF[url.hostname] ?? url.hostname;
  const token = listenerAccess(engine)[0]?.token;
  // iii's own clients read no III_TOKEN, so the URL carries it too.
  const query = token ? `/?token=${encodeURIComponent(token)}` : "";
  return { ...process.env, III_URL: url.origin + query, III_TOKEN: token };
}
