import { EngineError } from "@iii-ts/core";
import { codeOf, ignore, settlesWithin } from "@iii-ts/core/protocol";
import { locationOf, type RedisConfig } from "../config.ts";
import type { Client } from "../server/client.ts";
import { isReplyError, reasonOf } from "../server/failures.ts";

export function unusable(config: RedisConfig, problem: string): EngineError {
  return new EngineError("BACKEND_UNAVAILABLE", `Cannot use Redis at ${locationOf(config)}: ${problem}`);
}

/** Reports each failure of the client or of a cluster's nodes. Without a listener, ioredis would print them. */
export function onFailure(client: Client, listener: (error: unknown) => void): void {
  client.on("error", listener);
  client.on("node error", listener);
}

/** A wrong password, database or certificate, which waiting will not mend. */
function isLasting(error: unknown): boolean {
  if (isReplyError(error)) return !/^(LOADING|BUSY) /.test(error.message);
  return /CERT|UNABLE_TO_VERIFY/.test(codeOf(error) ?? "");
}

/** Keeps trying for `connect_timeout_ms`. */
export async function connect(client: Client, config: RedisConfig): Promise<void> {
  let failure: unknown;
  let refusal: unknown;
  const outcome = new Promise<void>((resolve) => {
    client.once("ready", resolve);
    onFailure(client, (error) => {
      // That the link closed says less than the error that closed it.
      if (!failure || !reasonOf(error).includes("Connection is closed")) failure = error;
      if (!isLasting(error)) return;
      refusal ??= error;
      resolve();
    });
  });
  client.connect().catch(ignore);
  const isSettled = await settlesWithin(outcome, config.connect_timeout_ms);
  if (isSettled && !refusal) return;
  client.disconnect();
  if (refusal) throw unusable(config, `connecting failed (${reasonOf(refusal)}). Check the adapter's settings.`);
  throw unusable(
    config,
    `not ready after ${config.connect_timeout_ms} ms (${failure ? reasonOf(failure) : "no answer"}). ` +
      "Check that it is running, and the adapter's address and TLS settings.",
  );
}
