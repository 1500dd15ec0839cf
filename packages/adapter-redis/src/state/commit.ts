import { addsData, type Commit, type Key } from "@iii-ts/core";
import { bodiesToShare } from "@iii-ts/core/adapter";
import type { Operation } from "../batch/operation.ts";
import { encodeJob, type JobRow } from "../queue/job-codec.ts";
import { fieldOf, headOf } from "./entry-codec.ts";

/** Gives each key a position from 1, so that it is named once however many commits check it. */
class Positions {
  readonly fields: string[] = [];
  readonly #byScope = new Map<string, Map<string, number>>();

  of(key: Key): number {
    let inScope = this.#byScope.get(key.scope);
    if (!inScope) {
      inScope = new Map();
      this.#byScope.set(key.scope, inScope);
    }
    let position = inScope.get(key.key);
    if (position === undefined) {
      position = this.fields.push(fieldOf(key));
      inScope.set(key.key, position);
    }
    return position;
  }
}

/** The call of state/commit.lua. Its lists are flat, because a table costs Lua more than a write costs Redis. */
export function commitOperation(batch: readonly Commit[]): Operation {
  const positions = new Positions();
  const ends: number[] = [];
  const checks: unknown[] = [];
  const writes: unknown[] = [];
  const rows: JobRow[] = [];
  const texts: string[] = [];
  for (const commit of batch) {
    for (const check of commit.checks) checks.push(positions.of(check), check.version ?? false);
    for (const write of commit.writes) {
      const { entry } = write;
      writes.push(positions.of(write), entry ? headOf(entry) : false, entry ? texts.push(entry.value) : 0);
    }
    for (const job of commit.jobs) rows.push(encodeJob(job, texts));
    ends.push(checks.length, writes.length, rows.length);
  }
  const { fields } = positions;
  return {
    name: "commit",
    arguments: { fields, checks, writes, rows, ends },
    texts,
    weight: texts.length,
    needsMemory: batch.some(addsData),
    wantsSharing: batch.some(({ jobs }) => bodiesToShare(jobs, () => 1).length > 0),
  };
}
