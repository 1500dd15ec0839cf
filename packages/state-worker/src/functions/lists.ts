import { type CallContext, compareKeys, EngineError, type JsonText, z } from "@iii-ts/core";
import { LIMITS, rawJson } from "@iii-ts/core/protocol";
import { noFields, optional, parseRequest, scanPage } from "@iii-ts/core/worker";
import { checkKey, isVisible } from "../scopes.ts";
import type { ShardTable } from "../shards/shard-table.ts";

// The functions on many keys.

const listRequest = z.object({ scope: z.string(), prefix: optional(z.string()) });
const scanRequest = listRequest.extend({
  cursor: optional(z.string().regex(/^k[\w-]*$/, "Not a cursor that state::scan gave. Leave it out to start again.")),
  limit: optional(z.int().min(1).max(1000)),
});

/** Leaves room for the reply's envelope. */
const LIST_BYTES = LIMITS.messageBytes - 4096;

/** The JSON array of one text per entry. Stops reading at the message limit. */
function collect(
  shards: ShardTable,
  payload: unknown,
  context: CallContext,
  textOf: (entry: { key: string; value: JsonText }) => JsonText,
): Promise<JsonText> {
  const { scope, prefix = "" } = parseRequest(listRequest, payload);
  const { store, reachability } = shards.forScope(scope);
  reachability.require();
  checkKey(prefix, "prefix");
  return context.inOrder("scope-read", async () => {
    const texts: JsonText[] = [];
    let bytes = 0;
    for await (const entry of store.list(scope, prefix)) {
      const text = textOf(entry);
      texts.push(text);
      bytes += Buffer.byteLength(text) + 1;
      if (bytes > LIST_BYTES) {
        throw new EngineError(
          "MESSAGE_TOO_LARGE",
          `The list is over the message limit of ${LIMITS.messageBytes} bytes. Read it in pages with state::scan, or narrow it with a prefix.`,
        );
      }
    }
    return `[${texts.join(",")}]`;
  });
}

export async function list(shards: ShardTable, payload: unknown, context: CallContext): Promise<unknown> {
  return rawJson(await collect(shards, payload, context, ({ value }) => value));
}

export async function listKeys(shards: ShardTable, payload: unknown, context: CallContext): Promise<unknown> {
  return rawJson(`{"keys":${await collect(shards, payload, context, ({ key }) => JSON.stringify(key))}}`);
}

export async function listGroups(shards: ShardTable, payload: unknown, context: CallContext): Promise<unknown> {
  parseRequest(noFields, payload);
  for (const { reachability } of shards.all()) reachability.require();
  return context.inOrder("scope-read", async () => {
    const lists = shards
      .all()
      .map(async (shard) =>
        (await shard.store.scopes()).filter((scope) => isVisible(scope) && shards.ownerOf(scope) === shard),
      );
    return { groups: [...new Set((await Promise.all(lists)).flat())].sort(compareKeys) };
  });
}

export async function scan(shards: ShardTable, payload: unknown, context: CallContext): Promise<unknown> {
  const { scope, prefix = "", cursor, limit = 100 } = parseRequest(scanRequest, payload);
  const shard = shards.forScope(scope);
  const { backend } = shard.transactional("state::scan");
  shard.reachability.require();
  // The leading letter keeps the cursor of the empty key from being empty itself.
  const after = cursor && Buffer.from(cursor.slice(1), "base64url").toString();
  checkKey(prefix, "prefix");
  checkKey(after ?? "", "cursor");
  const page = await context.inOrder("scope-read", async () => {
    // So that no change falls between a trigger and a scan sent after it.
    await shard.bindings.whenCurrent(context.caller);
    return scanPage(backend, scope, { prefix, after, limit, maxBytes: LIMITS.valueBytes });
  });
  const entries = page.entries.map(
    ({ key, value, version }) => `{"key":${JSON.stringify(key)},"value":${value},"version":${JSON.stringify(version)}}`,
  );
  const next = page.after === undefined ? "" : `,"cursor":"k${Buffer.from(page.after).toString("base64url")}"`;
  return rawJson(`{"entries":[${entries.join(",")}]${next}}`);
}
