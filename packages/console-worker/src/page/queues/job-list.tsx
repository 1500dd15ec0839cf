import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { addressOf, type Inbox } from "../client/inbox.ts";
import { useQuery } from "../client/query.ts";
import type { Params } from "../client/route.ts";
import { useCursorPager } from "../parts/lists.tsx";
import { Empty, Loaded } from "../parts/notice.tsx";
import { Discard, Redrive } from "./commands.tsx";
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
    hint: "A finished job stays only if it was enqueued with keep_result.",
  },
} as const;

export type Status = keyof typeof STATUSES;

interface JobListProps {
  inbox: Inbox;
  status: Status;
  params: Params;
  now: number;
}

export function JobList({ inbox, status, params: { cursor, job: openId }, now }: JobListProps): VNode {
  const request = { ...addressOf(inbox), status, cursor };
  const [picked, setPicked] = useState<string[]>([]);
  const listed = useRef<string[]>([]);
  const isDead = status === "dead";
  // Rows must not move under someone who is reading or choosing them.
  const isHeld = [openId, ...picked].some((id) => id !== undefined && listed.current.includes(id));
  // Listing dead letters is costly on a broker, so they are read again only when their number changes.
  const revision = useRef("");
  if (isDead && !isHeld) revision.current = `${inbox.dead} ${inbox.attempts.dead}`;
  const query = useQuery("jobs", request, { isLive: !isHeld && !isDead, revision: revision.current });
  const pager = useCursorPager(cursor, query.data?.cursor);
  listed.current = query.data?.jobs.map(({ id }) => id) ?? [];
  const chosen = listed.current.filter((id) => picked.includes(id));
  const toggle = (id: string): void =>
    setPicked(chosen.includes(id) ? chosen.filter((each) => each !== id) : [...chosen, id]);
  const ids = chosen.length > 0 ? chosen : undefined;

  return (
    <Loaded query={query} instead={!isDead && "Its counts and dead letters are still here."}>
      {({ jobs }) => (
        <>
          {isDead && jobs.length > 0 && (
            <div class="toolbar">
              <label class="check">
                <input
                  type="checkbox"
                  checked={chosen.length === jobs.length}
                  onChange={({ currentTarget }) => setPicked(currentTarget.checked ? listed.current : [])}
                />
                Select page
              </label>
              <div class="actions">
                <Redrive inbox={inbox} ids={ids} label={ids ? `Redrive ${ids.length} selected` : "Redrive all"} />
                <Discard inbox={inbox} ids={ids} label={ids ? `Discard ${ids.length} selected` : "Discard all"} />
              </div>
            </div>
          )}
          <ul class="jobs">
            {openId && !listed.current.includes(openId) && (
              <LinkedJob id={openId} inbox={inbox} listing={request} now={now} />
            )}
            {jobs.map((job) => (
              <JobItem key={job.id} job={job} inbox={inbox} listing={request} now={now} isOpen={job.id === openId}>
                {isDead && (
                  <input
                    type="checkbox"
                    aria-label={`Select ${job.id}`}
                    checked={chosen.includes(job.id)}
                    onChange={() => toggle(job.id)}
                  />
                )}
              </JobItem>
            ))}
          </ul>
          {jobs.length === 0 && (
            <Empty title={cursor ? "No more jobs" : STATUSES[status].none}>
              <p>{STATUSES[status].hint}</p>
            </Empty>
          )}
          {isHeld && <p class="footnote">The list stands still while a job is open or selected.</p>}
          {pager}
        </>
      )}
    </Loaded>
  );
}
