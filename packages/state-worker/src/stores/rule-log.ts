import type { Entry, JsonText, Key, Transactional, Version } from "@iii-ts/core";
import type { Draft } from "@iii-ts/store";
import { RESERVED } from "../scopes.ts";

// The latest changes of the trigger rules, in a ring, so that an engine can follow them without reading all rules.
// The epoch's value counts the changes. The ring is only a short cut: each change names the epoch's version before
// and after it, and a reader that finds a gap, such as an engine that keeps no ring leaves, reads all rules.

export const EPOCH_KEY: Key = { scope: RESERVED.epochs, key: "triggers" };
const SLOTS = 512;

/** It is stored as JSON, so its shape is part of the data format. */
export interface RuleChange {
  from: Version | null;
  to: Version;
  key: string;
  /** Absent for a rule that was removed. */
  rule?: JsonText;
}

function countOf(epoch: Entry | undefined): number {
  return Number(epoch?.value ?? 0);
}

function slotOf(count: number): Key {
  return { scope: RESERVED.epochs, key: `change/${count % SLOTS}` };
}

/** Must commit with every change of a stored rule. The mutation declares `EPOCH_KEY`. */
export function logRuleChange(draft: Draft, key: string, rule: JsonText | undefined): void {
  const before = draft.get(EPOCH_KEY);
  const count = countOf(before) + 1;
  const { version } = draft.put(EPOCH_KEY, String(count));
  const change: RuleChange = { from: before?.version ?? null, to: version, key, rule };
  draft.overwrite(slotOf(count), JSON.stringify(change));
}

/** The changes that lead from one epoch to a later one, or nothing if the ring does not have them all. */
export async function ruleChangesBetween(
  store: Transactional,
  known: Entry | undefined,
  latest: Entry | undefined,
): Promise<RuleChange[] | undefined> {
  const length = countOf(latest) - countOf(known);
  if (!known || length <= 0 || length > SLOTS) return undefined;
  const slots = Array.from({ length }, (_, index) => slotOf(countOf(known) + 1 + index));
  const changes: RuleChange[] = [];
  let version = known.version;
  for (const entry of (await store.read(slots, Infinity)).entries) {
    const change: RuleChange | undefined = entry && JSON.parse(entry.value);
    if (change?.from !== version) return undefined;
    changes.push(change);
    version = change.to;
  }
  return version === latest?.version ? changes : undefined;
}
