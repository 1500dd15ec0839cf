import { randomUUID } from "node:crypto";
import type { JsonText, Key, Transactional } from "@iii-ts/core";
import { RESERVED_SCOPE_PREFIX } from "@iii-ts/core/worker";
import type { OpenEntry } from "@iii-ts/maintenance";
import { checkName, LIMITS } from "@iii-ts/protocol";
import { isStreamScope, streamItemKey } from "@iii-ts/store";
import { Failure } from "../../failure.ts";
import type { Index, Source } from "../../iii-data/sources.ts";
import { streamAndGroupOf } from "./names.ts";
import { type Reading, targetOf } from "./reading.ts";

export interface ImportedKey extends Key {
  value: JsonText;
  target: OpenEntry;
}

/** Gives the key here of each member of an index. */
function namingOf({ part }: Source, { name }: Index, { choices, findings }: Reading): (member: string) => Key {
  if (part === "streams") {
    const [stream, group] = streamAndGroupOf(name, choices, findings);
    return (item) => streamItemKey(stream, group, item);
  }
  if (name.startsWith(RESERVED_SCOPE_PREFIX) || isStreamScope(name)) throw new Error("The scope's name is reserved.");
  return (key) => ({ scope: name, key });
}

/** The keys of state, or the items of streams. */
export async function* keysIn(source: Source, reading: Reading): AsyncGenerator<ImportedKey> {
  for await (const index of source.indexes()) {
    try {
      const keyOf = namingOf(source, index, reading);
      const { scope } = keyOf("");
      checkName("scope", scope, LIMITS.keyBytes);
      const target = targetOf({ scope }, reading);
      for await (const [member, value] of index.members()) {
        const read = (): ImportedKey => {
          const { key } = keyOf(member);
          checkName("key", key, LIMITS.keyBytes);
          reading.findings.checkText(value);
          return { scope, key, value, target };
        };
        const key = reading.findings.attempt(() => `${index.origin}, key ${JSON.stringify(member.slice(0, 80))}`, read);
        if (key) yield key;
      }
    } catch (error) {
      reading.findings.leaveOut(index.origin, error);
    }
  }
}

async function valuesIn(store: Transactional, keys: readonly Key[]): Promise<(JsonText | undefined)[]> {
  const bare = keys.map(({ scope, key }) => ({ scope, key }));
  return (await store.read(bare, Infinity)).entries.map((entry) => entry?.value);
}

/** Writes the keys that are missing, and reads them back. No trigger fires. */
export async function copyKeys(page: readonly ImportedKey[], { findings }: Reading): Promise<void> {
  for (const target of new Set(page.map((key) => key.target))) {
    const store = target.state?.transactional as Transactional;
    // Redis may list a field twice, and a commit writes a key once.
    const share = [...new Map(page.flatMap((key) => (key.target === target ? [[keyId(key), key]] : []))).values()];
    const present = await valuesIn(store, share);
    for (const [index, { value }] of share.entries()) {
      if ((present[index] ?? value) !== value) findings.count("Keys that had another value here, which stays");
    }
    const missing = share.filter((_, index) => present[index] === undefined);
    if (missing.length === 0) continue;
    const version = randomUUID().slice(-12);
    const writes = missing.map(({ scope, key, value }, index) => ({
      scope,
      key,
      entry: { value, version: `${version}.${index}` },
    }));
    await store.commit([{ checks: [], writes, jobs: [] }]);
    const stored = await valuesIn(store, missing);
    const wrong = missing.find(({ value }, index) => stored[index] !== value);
    if (wrong) throw new Failure(`The copy of ${keyId(wrong)} in ${target.label} differs from the source.`);
  }
}

function keyId({ scope, key }: Key): string {
  return JSON.stringify([scope, key]);
}
