import type { Parts } from "./parts.ts";
import { Stage } from "./schema.ts";

/**
 * Takes over from the engine that had the file before. Its running jobs are still the heads of their groups,
 * so they only have to become ready again. Its consumers count as having left now.
 */
export function recover({ database, inboxes, clock }: Parts): void {
  const interrupt = database.prepare(`
    UPDATE jobs SET stage = ${Stage.ready}, interruptions = interruptions + 1
    WHERE inbox = ? AND stage = ${Stage.running}`);
  for (const inbox of inboxes.all()) {
    if (inbox.row.attended) Object.assign(inboxes.edit(inbox), { attended: 0, idle_since: clock.now() });
    if (inbox.row.running === 0) continue;
    const row = inboxes.edit(inbox);
    row.waiting += interrupt.run(row.id).changes;
    row.running = 0;
  }
}
