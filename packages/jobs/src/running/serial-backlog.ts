import { type Inbox, type JobControl, SERIAL_GROUP } from "@iii-ts/core";
import { MIB } from "@iii-ts/core/protocol";

const PAGE_JOBS = 500;
/** Enough to see past the head of the group, which is the only one of its jobs that can be in backoff. */
const FIRST_PAGE_JOBS = 2;

/**
 * Puts in line what a subscription collected before it became serial. Those jobs are its oldest, so one short page
 * shows that there are none. They move newest first, which keeps that true after a crash.
 */
export async function lineUpBacklog(control: JobControl, inbox: Inbox): Promise<void> {
  for (const status of ["delayed", "waiting"] as const) {
    const ids: string[] = [];
    let cursor: string | undefined;
    do {
      const limit = cursor ? PAGE_JOBS : FIRST_PAGE_JOBS;
      const page = await control.list(inbox, status, { cursor, limit, maxBytes: MIB });
      const loose = page.items.filter(({ group }) => group === undefined);
      ids.push(...loose.map(({ id }) => id));
      cursor = loose.length > 0 ? page.cursor : undefined;
    } while (cursor !== undefined);
    while (ids.length > 0)
      await control.regroup?.(inbox, new Map(ids.splice(-PAGE_JOBS).map((id) => [id, SERIAL_GROUP])));
  }
}
