import { type Engine, EngineError, z } from "@iii-ts/core";
import { isEngineError, messageOf, parseJson, stringifyJson } from "@iii-ts/core/protocol";
import { type Excerpt, excerptOf, ROOM } from "./excerpt.ts";
import { operation } from "./operation.ts";

/** `version` is null, and `value` absent, for a missing key. */
export interface Entry {
  version: string | null;
  value?: Excerpt;
  expires_at?: number;
}

interface StoredEntry extends Omit<Entry, "value"> {
  value?: unknown;
}

const PAGE_SIZE = 50;

const key = z.object({ scope: z.string(), key: z.string() });
const scanning = z.object({ scope: z.string(), prefix: z.string().optional(), cursor: z.string().optional() });
// No write can leave its version out.
const saving = key.extend({ text: z.string(), if_version: z.string().nullable() });
const deleting = key.extend({ if_version: z.string() });

function parseValue(text: string): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    if (isEngineError(error)) throw error;
    throw new EngineError("INVALID_JSON", `This is not valid JSON, so nothing was saved. ${messageOf(error)}`);
  }
}

async function readEntry(engine: Engine, { scope, key: name }: z.output<typeof key>): Promise<Entry> {
  const { value, ...entry } = await engine.call<StoredEntry>("state::get_entry", { scope, key: name });
  return entry.version === null ? entry : { ...entry, value: excerptOf(value, ROOM.page) };
}

async function save(engine: Engine, { text, ...target }: z.output<typeof saving>): Promise<Entry> {
  const value = parseValue(text);
  if (target.if_version === null) await engine.call("state::set", { ...target, value });
  // Unlike a set, an update keeps the key's lifetime.
  else await engine.call("state::update", { ...target, ops: [{ type: "set", path: "", value }] });
  return readEntry(engine, target);
}

export const stateOperations = {
  scopes: operation(z.object({}), (engine) => engine.call<{ groups: string[] }>("state::list_groups")),

  keys: operation(scanning, async (engine, request) => {
    const { entries, cursor } = await engine.call<{ entries: { key: string; value: unknown }[]; cursor?: string }>(
      "state::scan",
      { ...request, limit: PAGE_SIZE },
    );
    return { entries: entries.map(({ key, value }) => ({ key, value: excerptOf(value, ROOM.line) })), cursor };
  }),

  entry: operation(key, readEntry),

  value: operation(key, async (engine, request) => {
    const { value, version } = await engine.call<StoredEntry>("state::get_entry", request);
    if (version === null) throw new EngineError("KEY_NOT_FOUND", "That key no longer exists.");
    return { text: stringifyJson(value), version };
  }),

  save: operation(saving, save),

  delete: operation(deleting, async (engine, request) => void (await engine.call("state::delete", request))),
};
