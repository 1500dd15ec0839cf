import { ConfigError, type Logger } from "@iii-ts/core";
import type { Origin, WorkerEntry } from "../entry/worker-entry.ts";
import { type Environment, readVariable } from "../environment.ts";

export const LISTENER = "iii-worker-manager";

/** A blank token guards nothing, so it must not displace a real one. */
function ownSetting(listener: WorkerEntry, key: string): string | undefined {
  return String(listener.settings[key] ?? "").trim() || undefined;
}

/** Tells whether the listener now has this value. */
function offer(listener: WorkerEntry, key: string, value: unknown, origin: Origin): boolean {
  const own = ownSetting(listener, key);
  if (own !== undefined) return own === String(value);
  listener.settings[key] = value;
  listener.recordOrigin([key], origin);
  return true;
}

function applyToken(listeners: readonly WorkerEntry[], token: string, log: Logger): void {
  const isOpen = (listener: WorkerEntry): boolean => listener.settings.auth === "none";
  if (listeners.every(isOpen)) {
    throw new ConfigError(
      listeners[0]?.pathInFile(["auth"]) ?? [],
      'III_TOKEN is set, but with "auth: none" nobody would be asked for it. Remove one of the two.',
    );
  }
  const others = listeners.filter((listener) => isOpen(listener) || !offer(listener, "token", token, "III_TOKEN"));
  if (others.length > 0) log.warn({}, 'III_TOKEN does not apply to a listener with its own token or "auth: none"');
}

/**
 * Fills in what the listeners leave out. The token guards all of them. The host and port go to one, so that a
 * second listener is never exposed by accident.
 */
export function applyListenerDefaults(
  listeners: readonly WorkerEntry[],
  topLevelPort: unknown,
  env: Environment,
  log: Logger,
): void {
  const main = listeners.find((listener) => ownSetting(listener, "port") === undefined) ?? listeners[0];
  if (!main) return;
  if (topLevelPort !== undefined && !offer(main, "port", topLevelPort, ["port"])) {
    throw new ConfigError(["port"], `The ${LISTENER} entry sets another port. Keep one of the two.`);
  }
  for (const [key, variable] of [
    ["host", "III_HOST"],
    ["port", "III_PORT"],
  ] as const) {
    const value = readVariable(env, variable);
    if (value && !offer(main, key, value, variable))
      log.warn({}, `${variable} is not used: the config sets the ${key}`);
  }
  const token = readVariable(env, "III_TOKEN");
  if (token) applyToken(listeners, token, log);
}
