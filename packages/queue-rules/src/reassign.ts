import type { Chunk } from "./control.ts";
import type { Round, Rule } from "./round.ts";
import type { Stage } from "./rows.ts";
import { firstChunk } from "./sweep.ts";

/** The order in which a job passes through them, so that none slips past. */
const STAGES: readonly Stage[] = ["delayed", "behind", "ready"];

/** Does what `JobControl.reassign` describes. The other arguments say how far it has got. */
export function reassign(from: string, to: string, stages = STAGES, after = -Infinity, upTo?: number): Rule<Chunk> {
  return function* (round: Round) {
    const lastSeq = upTo ?? round.lastSeq;
    const rows = yield* round.range(stages[0] as Stage, round.client.chunkJobs, after, lastSeq);
    const matches = rows.filter(({ functionId }) => functionId === from);
    const chunk = firstChunk(round, matches);
    for (const row of chunk) round.edit(row).functionId = to;
    const count = chunk.length;
    const last = count < matches.length ? chunk.at(-1) : rows[round.client.chunkJobs - 1];
    if (last) return { count, rest: reassign(from, to, stages, last.seq, lastSeq) };
    return { count, rest: stages.length > 1 ? reassign(from, to, stages.slice(1), -Infinity, lastSeq) : undefined };
  };
}
