import { compareKeys, deriveStateAdapter, type Transactional } from "@iii-ts/core";
import { ANCHOR_SCOPE } from "../anchors.ts";
import { toLuaJson } from "../batch/operation.ts";
import type { RedisContext } from "../context.ts";
import { RedisJobStore } from "../queue/job-store.ts";
import { SCRIPTS } from "../scripts.ts";
import { commitOperation } from "./commit.ts";
import { entryOf, fieldOf, keyOfField } from "./entry-codec.ts";

const LONGEST_PAGE = 10_000;

export async function openState(context: RedisContext): Promise<ReturnType<typeof deriveStateAdapter>> {
  const { connection, layout, stateTag, guarantees, messages } = context;
  const jobStore = new RedisJobStore(context, stateTag);
  const outbox = await jobStore.open();
  const keys = layout.stateKeys(stateTag);

  /** Runs a query of state/read.lua. */
  function query<Result>(...args: (string | number)[]): Promise<[now: number, Result]> {
    const texts = args.map((arg) => String(typeof arg === "number" ? Math.min(arg, Number.MAX_SAFE_INTEGER) : arg));
    return connection.runPatiently(SCRIPTS.readState, keys, texts) as Promise<[number, Result]>;
  }

  const transactional: Transactional = {
    outbox,
    async read(wanted, maxBytes) {
      const fields = toLuaJson(wanted.map(fieldOf));
      const [now, [heads, values]] = await query<[(string | null)[], string[]]>("read", maxBytes, fields);
      return { now, entries: heads.map((head, at) => (head ? entryOf(head, values[at] as string) : undefined)) };
    },
    async scan(scope, { prefix, after, limit, maxBytes }) {
      const first = fieldOf({ scope, key: prefix });
      const isPastFirst = after !== undefined && compareKeys(after, prefix) >= 0;
      const start = isPastFirst ? `(${fieldOf({ scope, key: after })}` : `[${first}`;
      const [now, [fields, heads, values, more]] = await query<[string[], string[], string[], number]>(
        "scan",
        maxBytes,
        Math.min(limit, LONGEST_PAGE),
        start,
        first,
      );
      const entries = fields.map((field, at) => ({
        key: keyOfField(field).key,
        ...entryOf(heads[at] as string, values[at] as string),
      }));
      return { now, entries, more: more === 1 };
    },
    async expiring(limit) {
      const [now, pairs] = await query<string[]>("expiring", limit);
      const entries = Array.from({ length: pairs.length / 2 }, (_, at) => ({
        ...keyOfField(pairs[2 * at] as string),
        expiresAt: Number(pairs[2 * at + 1]),
      }));
      return { now, entries: entries.filter(({ scope }) => scope !== ANCHOR_SCOPE) };
    },
    async commit(batch) {
      for (const { jobs } of batch) jobStore.announce(jobs);
      const held = batch.map(() => true);
      const failed = await jobStore.shards.senders.call<number[]>(stateTag, commitOperation(batch));
      for (const number of failed) held[number - 1] = false;
      return held;
    },
  };

  async function listGroups(): Promise<string[]> {
    const scopes: string[] = [];
    for (;;) {
      const [, page] = await query<string[]>("scopes", ...scopes.slice(-1));
      if (page.length === 0) return scopes.filter((scope) => scope !== ANCHOR_SCOPE);
      scopes.push(...page);
    }
  }

  return deriveStateAdapter({ guarantees, messages, transactional, listGroups, destroy: () => outbox.destroy() });
}
