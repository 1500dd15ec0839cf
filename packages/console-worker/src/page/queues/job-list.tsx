import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { JobRow } from "../../operations/jobs.ts";
import { addressOf, type Inbox } from "../client/inbox.ts";
import { useQuery } from "../client/query.ts";
import type { Params } from "../client/route.ts";
import { useCursorPager } from "../parts/lists.tsx";
import { Empty, Loaded } from "../parts/notice.tsx";
import { deadRevisionOf, ErrorGroups, Resolve } from "./dead-letters.tsx";
import { deathOf, updateHeld } from "./held-rows.ts";
import { JobItem, LinkedJob } from "./job-item.tsx";

export const STATUSES = {
  waiting: { label: "Waiting", none: "No job is waiting", hint: "Jobs wait here until a worker has room for them." },
  delayed: {
    label: "Delayed",
    none: "No job is delayed",
    hint: "Jobs wait here for their start time, or for their next attempt.",
  },
  running: { label: "Running", none: "No job is running", hint: "Jobs are here while a handler works on them." },
  dead: {
    label: "Dead letters",
    none: "No dead letters",
    hint: "A job that fails its last attempt is kept here, with its error.",
  },
  done: {
    label: "Done",
    none: "No results are kept",
    hint: "A finished job stays only if its queue has a history, or it was enqueued with keep_result.",
  },
} as const;

export type Status = keyof typeof STATUSES;

interface JobListProps {
  inbox: Inbox;
  status: Status;
  params: Params;
  now: number;
  /** Without job control, the backend is a broker. */
  hasControl: boolean;
}

export function JobList({ inbox, status, params: { cursor, job: openId }, now, hasControl }: JobListProps): VNode {
  const request = { ...addressOf(inbox), status, cursor };
  const [picked, setPicked] = useState<string[]>([]);
  const listed = useRef<JobRow[]>([]);
  const isDead = status === "dead";
  // Rows must not move under someone who is reading or choosing them.
  const isHeld = listed.current.some((job) => job.id === openId || picked.includes(deathOf(job)));
  const query = useQuery(
    "jobs",
    request,
    isDead ? { isLive: hasControl, revision: deadRevisionOf(inbox) } : { isLive: !isHeld },
  );
  const pager = useCursorPager(cursor, query.data?.cursor, query.data?.jobs.length === 0);
  const kept = query.data && isDead && isHeld ? updateHeld(listed.current, query.data) : [];
  const jobs = kept.length > 0 ? kept : (query.data?.jobs ?? []);
  listed.current = jobs;
  const chosen = jobs.filter((job) => picked.includes(deathOf(job)));
  const pick = (some: readonly JobRow[]): void => setPicked(some.map(deathOf));
  const toggle = (job: JobRow): void =>
    pick(chosen.includes(job) ? chosen.filter((each) => each !== job) : [...chosen, job]);
  const target =
    chosen.length > 0 ? { ids: chosen.map(({ id }) => id), what: `${chosen.length} selected` } : { what: "all" };

  return (
    <Loaded query={query} instead={!isDead && "Its counts and dead letters are still here."}>
      {() => (
        <>
          {isDead && <ErrorGroups inbox={inbox} />}
          {isDead && jobs.length > 0 && (
            <div class="toolbar">
              <label class="check">
                <input
                  type="checkbox"
                  checked={chosen.length === jobs.length}
                  onChange={({ currentTarget }) => pick(currentTarget.checked ? jobs : [])}
                />
                Select page
              </label>
              <div class="actions">
                <Resolve verb="redrive" inbox={inbox} {...target} />
                <Resolve verb="discard" inbox={inbox} {...target} />
              </div>
            </div>
          )}
          <ul class="jobs">
            {openId && !jobs.some(({ id }) => id === openId) && (
              <LinkedJob id={openId} inbox={inbox} listing={request} now={now} />
            )}
            {jobs.map((job) => (
              <JobItem key={job.id} job={job} inbox={inbox} listing={request} now={now} isOpen={job.id === openId}>
                {isDead && (
                  <input
                    type="checkbox"
                    aria-label={`Select ${job.id}`}
                    checked={chosen.includes(job)}
                    onChange={() => toggle(job)}
                  />
                )}
              </JobItem>
            ))}
          </ul>
          {jobs.length === 0 && (
            <Empty title={STATUSES[status].none}>
              <p>{STATUSES[status].hint}</p>
            </Empty>
          )}
          {isHeld && <p class="footnote">No new job is listed while one is open or selected.</p>}
          {pager}
        </>
      )}
    </Loaded>
  );
}
