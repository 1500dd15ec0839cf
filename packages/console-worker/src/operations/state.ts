import { createHash } from "node:crypto";
import { type Engine, EngineError, z } from "@iii-ts/core";
import { codeOf, isEngineError, messageOf, parseJson, stringifyJson } from "@iii-ts/core/protocol";
import { alterationOf } from "./alterations.ts";
import { type Excerpt, excerptOf } from "./excerpt.ts";
import { operation } from "./operation.ts";
import { ROOM } from "./room.ts";

/** `version` is null, and `value` absent, for a missing key. */
export interface Entry {
  version: string | null;
  value?: Excerpt;
  /** Stands for this version of this key in a file's name. */
  stamp?: string;
  expires_at?: number;
}

interface StoredEntry extends Omit<Entry, "value"> {
  value?: unknown;
}

const PAGE_SIZE = 50;

const key = z.object({ scope: z.string(), key: z.string() });
const scanning = z.object({ scope: z.string(), prefix: z.string().optional(), cursor: z.string().optional() });
// No write can leave its version out.
const attempt = key.extend({ id: z.string().min(1) });
const saving = attempt.extend({ text: z.string(), if_version: z.string().nullable(), may_alter: z.boolean() });
const deleting = key.extend({ if_version: z.string() });

export function parseValue(text: string): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    if (isEngineError(error)) throw error;
    throw new EngineError("INVALID_JSON", `This is not valid JSON. ${messageOf(error)}`);
  }
}

type Target = z.output<typeof key>;

function stampOf({ scope, key: name }: Target, version: string): string {
  return createHash("sha256")
    .update(JSON.stringify([scope, name, version]))
    .digest("hex")
    .slice(0, 12);
}

function entryOf(target: Target, { value, ...entry }: StoredEntry): Entry {
  if (entry.version === null) return entry;
  return { ...entry, value: excerptOf(value, ROOM.page), stamp: stampOf(target, entry.version) };
}

/** Gives the version that the write made. An id that was stored before gives that version again, and writes nothing. */
async function writeOnce(engine: Engine, id: string, write: object): Promise<string> {
  const { writes } = await engine.call("state::transaction", { idempotency_key: `iii-console/${id}`, writes: [write] });
  return writes[0].version;
}

async function save(engine: Engine, { id, text, may_alter, ...target }: z.output<typeof saving>): Promise<Entry> {
  const value = parseValue(text);
  const alteration = !may_alter && alterationOf(text, value);
  if (alteration) throw new EngineError("WOULD_ALTER", alteration);
  // Unlike a set, an update keeps the key's lifetime.
  const change =
    target.if_version === null ? { type: "set", value } : { type: "update", ops: [{ type: "set", path: "", value }] };
  return entryOf(target, { value, version: await writeOnce(engine, id, { ...target, ...change }) });
}

/** No key has the empty version, so this only repeats the result of a save that was stored. */
async function savedVersion(
  engine: Engine,
  { id, ...target }: z.output<typeof attempt>,
): Promise<{ version: string | null }> {
  try {
    return { version: await writeOnce(engine, id, { ...target, type: "delete", if_version: "" }) };
  } catch (error) {
    if (codeOf(error) === "VERSION_CONFLICT") return { version: null };
    throw error;
  }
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

  entry: operation(key, async (engine, request) => entryOf(request, await engine.call("state::get_entry", request))),

  value: operation(key, async (engine, request) => {
    const { value, version } = await engine.call<StoredEntry>("state::get_entry", request);
    if (version === null) throw new EngineError("KEY_NOT_FOUND", "That key no longer exists.");
    return { text: stringifyJson(value), stamp: stampOf(request, version) };
  }),

  save: operation(saving, save),

  saved_version: operation(attempt, savedVersion),

  delete: operation(deleting, async (engine, request) => void (await engine.call("state::delete", request))),
};
