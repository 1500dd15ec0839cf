import { randomUUID } from "node:crypto";
import { deferred } from "@iii-ts/protocol";
import type { StateEvent } from "@iii-ts/sdk";
import type { EngineCommandOptions } from "../client/command-options.ts";
import { ifUnsupported } from "../client/unsupported.ts";
import { withEngine } from "../client/with-engine.ts";
import { Failure } from "../failure.ts";
import { catchStopSignals } from "../host/stop-signals.ts";
import { note, print } from "../terminal/output.ts";
import { json } from "../terminal/text.ts";

type Change = StateEvent<unknown> & { reason?: string };

function lineOf({ event_type, reason, key, new_value }: Change): string {
  const what = reason ?? event_type.replace("state:", "");
  const value = event_type === "state:deleted" ? "" : `  ${json(new_value)}`;
  return `${new Date().toTimeString().slice(0, 8)}  ${what}  ${key}${value}`;
}

/**
 * Holds no copy of the scope, so its size does not matter. A broadcast's backlog ends with its connection, so the
 * command ends there too, and never goes on after a gap.
 */
export async function watch(
  scope: string,
  key: string | undefined,
  options: EngineCommandOptions & { prefix?: string },
): Promise<void> {
  if (key !== undefined && options.prefix) throw new Failure("Give a key or --prefix, not both.", "usage");
  await withEngine(options, async (call, client, broken) => {
    const ended = deferred();
    let left = options.limit ?? Infinity;
    const id = `watch::${randomUUID()}`;
    client.registerFunction({ id, metadata: { internal: true } }, async (change: Change, metadata) => {
      const following = --left;
      if (following < 0) return;
      const line = options.json ? json({ ...change, version: metadata?.version }) : lineOf(change);
      // The engine waits for this, so a slow reader's backlog stays there.
      const isRead = await print([line]).catch(ended.reject);
      if (!isRead || following === 0) ended.resolve();
    });
    const config = { scope, key, key_prefix: options.prefix, delivery: "broadcast" };
    client.registerTrigger({ type: "state", function_id: id, config });
    const stopped = Promise.race([ended.promise, broken, catchStopSignals()]);
    // A scan is answered only once the trigger is in place.
    await Promise.race([stopped, call("state::scan", { scope, limit: 1 }).catch(ifUnsupported)]);
    note(`Watching ${json(scope)}. Ctrl-C stops.`);
    await stopped;
  });
}
