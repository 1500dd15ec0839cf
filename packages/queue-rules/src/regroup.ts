import { Lines, schedule } from "./lines.ts";
import type { Round } from "./round.ts";
import type { JobRow } from "./rows.ts";
import type { Steps } from "./steps.ts";

/** Does what `JobControl.regroup` describes. */
export function* regroup(round: Round, groups: ReadonlyMap<string, string>): Steps<void> {
  const rows = (yield* round.find("id", [...groups.keys()]))
    .filter(({ id, stage, group }) => stage !== "running" && stage !== "done" && group !== groups.get(id))
    .sort((left, right) => right.seq - left.seq);
  const lines = yield* Lines.read(round, rows, [...groups.values()]);
  // Newest first, so that the search for each place goes on from the last, and each line is walked once.
  const lastMoved = new Map<string, JobRow>();
  for (const row of rows) {
    const job = round.edit(row);
    const group = groups.get(job.id) as string;
    const isDead = job.stage === "dead";
    const staysOutOfLine = isDead && !job.holdsPlace;
    lines.leave(job);
    job.group = group;
    if (staysOutOfLine) continue;
    let next = lastMoved.get(group);
    let previous = yield* jobAt(round, next ? next.follows : lines.tailOf(group));
    while (previous && !isFixed(previous) && (isDead || previous.seq > job.seq)) {
      next = previous;
      previous = yield* jobAt(round, previous.follows);
    }
    if (isDead && previous) continue;
    lines.insert(job, previous?.seq, next);
    if (!isDead) lastMoved.set(group, job);
  }
}

/** Does what `JobControl.rekey` describes. */
export function* rekey(round: Round, keys: ReadonlyMap<string, string | undefined>): Steps<void> {
  for (const row of yield* round.find("id", [...keys.keys()])) {
    if (row.stage === "done") continue;
    const job = round.edit(row);
    job.limitKey = keys.get(job.id);
    if (job.stage === "ready" || job.stage === "behind") schedule(job, round.now);
  }
}

/** Such a job is the head of its line, and nothing goes ahead of it. */
function isFixed({ stage }: JobRow): boolean {
  return stage === "running" || stage === "dead";
}

function* jobAt(round: Round, seq: number | undefined): Steps<JobRow | undefined> {
  const [row] = yield* round.find("seq", seq === undefined ? [] : [seq]);
  return row && round.current(row);
}
