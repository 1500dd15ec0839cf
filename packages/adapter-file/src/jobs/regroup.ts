import type { JobControl } from "@iii-ts/core";
import { GroupLines } from "./group-lines.ts";
import type { OpenInbox } from "./inboxes.ts";
import type { Parts } from "./parts.ts";
import { Stage } from "./schema.ts";

interface Link {
  seq: number;
  stage: Stage;
  group: string | null;
  holdsPlace: 0 | 1;
  follows: number | null;
}

const LINK = `SELECT seq, stage, group_name AS "group", holds_place AS holdsPlace, follows FROM jobs`;

export function createRegroup({ database, inboxes, signals }: Parts): JobControl["regroup"] {
  const lines = new GroupLines(database);
  const byId = database.prepare<Link>(`${LINK} WHERE inbox = ? AND id = ?`);
  const bySeq = database.prepare<Link>(`${LINK} WHERE seq = ?`);
  const unlink = database.prepare("UPDATE jobs SET group_name = ?, holds_place = 0, follows = NULL WHERE seq = ?");
  const link = database.prepare(`
    UPDATE jobs SET holds_place = 1, follows = @follows, stage = CASE
      WHEN stage NOT IN (${Stage.ready}, ${Stage.behind}) THEN stage
      WHEN @follows IS NULL THEN ${Stage.ready} ELSE ${Stage.behind} END
    WHERE seq = @seq`);

  /** Looks for the job's place from `later` towards the head, or else from the end. Tells whether it is in line. */
  const move = (inbox: OpenInbox, seq: number, group: string, later: number | undefined): boolean => {
    const job = bySeq.get(seq) as Link;
    if (job.stage === Stage.running || job.stage === Stage.done || job.group === group) return false;
    unlink.run(group, seq);
    if (job.holdsPlace) lines.leave(inbox, job.group as string, seq, job.follows);
    const isDead = job.stage === Stage.dead;
    if (isDead && !job.holdsPlace) return false;
    let next = later;
    let previous = bySeq.get(next === undefined ? lines.lastOf(inbox, group) : bySeq.get(next)?.follows);
    while (previous && previous.stage < Stage.running && (isDead || previous.seq > seq)) {
      next = previous.seq;
      previous = bySeq.get(previous.follows);
    }
    if (isDead && previous) return false;
    if (next === undefined) lines.setLast(inbox, group, seq);
    else link.run({ seq: next, follows: seq });
    link.run({ seq, follows: previous?.seq ?? null });
    return !isDead;
  };

  return (address, groups) =>
    database.write(() => {
      const inbox = inboxes.find(address);
      if (!inbox) return;
      const moves = [...groups].flatMap(([id, group]) => {
        const job = byId.get(inbox.row.id, id);
        return job ? { seq: job.seq, group } : [];
      });
      // Newest first, so that each group is walked once.
      const lastMoved = new Map<string, number>();
      for (const { seq, group } of moves.sort((left, right) => right.seq - left.seq)) {
        if (move(inbox, seq, group, lastMoved.get(group))) lastMoved.set(group, seq);
      }
      signals.ready(address);
    });
}
