import type { Logger } from "@iii-ts/core";
import { describeShard } from "@iii-ts/core/adapter";
import { ignore, messageOf } from "@iii-ts/core/protocol";
import { type Backend, RESERVED_SCOPE_PREFIX, repeat } from "@iii-ts/core/worker";

const PROBE_EVERY_MS = 2000;

/** The engine stays ready without one shard, so the log says when one goes and returns. The result stops this. */
export function reportOutages({ adapter, shard }: Backend<"state">, log: Logger): () => void {
  if (!shard || !adapter.guarantees?.shared) return ignore;
  const name = describeShard(shard);
  let [isDown, isStopped] = [false, false];
  const probe = async (): Promise<void> => {
    await adapter.get(`${RESERVED_SCOPE_PREFIX}probe`, "");
    if (isDown) log.info({ shard: shard.index + 1 }, `The state's ${name} answers again`);
    isDown = false;
  };
  const stop = repeat(PROBE_EVERY_MS, probe, (error) => {
    if (isDown || isStopped) return;
    isDown = true;
    log.error(
      { shard: shard.index + 1, error: messageOf(error) },
      `The state's ${name} cannot be reached. Calls on its scopes fail, and the other shards are still served`,
    );
  });
  return () => {
    isStopped = true;
    stop();
  };
}
