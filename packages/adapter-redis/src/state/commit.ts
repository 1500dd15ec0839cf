import type { Commit, Key } from "@iii-ts/core";
import type { Operation } from "../batch/operation.ts";
import { encodeJob } from "../queue/job-codec.ts";
import { fieldOf, headOf } from "./entry-codec.ts";

/** The call of state/commit.lua. Each key is named once, however many commits check it. */
export function commitOperation(batch: readonly Commit[]): Operation {
  const positions = new Map<string, number>();
  const positionOf = (key: Key): number => {
    const field = fieldOf(key);
    const known = positions.get(field);
    return known ?? positions.set(field, positions.size + 1).size;
  };
  const texts: string[] = [];
  let needsMemory = false;
  const commits = batch.map(({ checks, writes, jobs }) => {
    const flatChecks: unknown[] = [];
    const flatWrites: unknown[] = [];
    for (const check of checks) flatChecks.push(positionOf(check), check.version ?? false);
    for (const write of writes) {
      const { entry } = write;
      flatWrites.push(positionOf(write), entry ? headOf(entry) : false, entry ? texts.push(entry.value) : 0);
      if (entry) needsMemory = true;
    }
    // Deleting is how a full server gets room, so a delete goes through with the events that it causes.
    if (writes.length === 0 && jobs.length > 0) needsMemory = true;
    return [flatChecks, flatWrites, jobs.map((job) => encodeJob(job, texts))];
  });
  const fields = [...positions.keys()];
  return { name: "commit", arguments: { fields, commits }, texts, weight: texts.length, needsMemory };
}
