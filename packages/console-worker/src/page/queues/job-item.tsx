import type { ComponentChildren, VNode } from "preact";
import type { JobRow } from "../../operations/jobs.ts";
import { call, type RequestOf } from "../client/api.ts";
import type { Inbox } from "../client/inbox.ts";
import { longPatience } from "../client/post.ts";
import { useQuery } from "../client/query.ts";
import { replaceParams } from "../client/route.ts";
import { Notice } from "../parts/notice.tsx";
import { download, Fact, Value, When } from "../parts/value.tsx";
import { Action } from "../shell/actions.tsx";
import { counted, size, span } from "../text/format.ts";
import { CancelJob } from "./commands.tsx";
import { Resolve } from "./dead-letters.tsx";

interface Context {
  inbox: Inbox;
  /** The request whose answer holds the job. */
  listing: RequestOf<"jobs">;
  now: number;
}

function JobDetails({ job: row, inbox, listing, now }: Context & { job: JobRow }): VNode {
  // The list stands still while this is open, so the job is followed by itself.
  const { data } = useQuery("job", { queue: inbox.name, message_id: row.id });
  const job = data ?? row;
  const { id, status, payload } = job;
  const savePayload = async (): Promise<undefined> =>
    void download(id, await call("payload", { ...listing, message_id: id }, longPatience()));
  return (
    <div class="job-details">
      <dl>
        <Fact label="Id">
          <code>{id}</code>
        </Fact>
        <Fact label="Status">{data === null ? "It has finished or was removed." : status}</Fact>
        <Fact label="Function">{job.function_id && <code>{job.function_id}</code>}</Fact>
        <Fact label="Enqueued">
          <When at={job.enqueued_at} now={now} />
        </Fact>
        <Fact label="Runs">{job.run_at && <When at={job.run_at} now={now} />}</Fact>
        <Fact label="Failed attempts">{job.failed_attempts}</Fact>
        <Fact label="Priority">{job.priority}</Fact>
        <Fact label="Dedup key">{job.dedup_key}</Fact>
        <Fact label="Tags">{job.tags?.join(", ")}</Fact>
        <Fact label="Attempts">
          {job.attempts?.map(({ attempt, started_at, ended_at, error }, index) => (
            <div key={index}>
              {attempt}. <When at={started_at} now={now} />, took {span(ended_at - started_at)}:{" "}
              <span class={error && "bad-text"}>{error?.message ?? "done"}</span>
            </div>
          ))}
        </Fact>
        <Fact label="Error">{job.error && <pre class="bad-text">{job.error}</pre>}</Fact>
        <Fact label="Payload">
          <Value value={payload} />
        </Fact>
        <Fact label="Progress">{job.progress && <Value value={job.progress} />}</Fact>
        <Fact label="Result">{job.result && <Value value={job.result} />}</Fact>
        <Fact label="Stack trace">{job.stacktrace && <pre class="muted">{job.stacktrace}</pre>}</Fact>
      </dl>
      {data !== null && (
        <div class="actions">
          {status === "dead" && <Resolve verb="redrive" inbox={inbox} ids={[id]} />}
          {status === "dead" && <Resolve verb="discard" inbox={inbox} ids={[id]} />}
          {status !== "dead" && status !== "done" && <CancelJob inbox={inbox} id={id} />}
          <Action work={savePayload}>Download payload ({size(payload.bytes)})</Action>
        </div>
      )}
    </div>
  );
}

interface JobItemProps extends Context {
  job: JobRow;
  isOpen: boolean;
  /** Its check box. */
  children?: ComponentChildren;
}

export function JobItem({ job, isOpen, children, ...context }: JobItemProps): VNode {
  const time = job.failed_at ?? job.finished_at ?? job.run_at ?? job.enqueued_at;
  return (
    <li>
      <div class="job-line">
        {children}
        <button
          type="button"
          aria-expanded={isOpen}
          onClick={() => replaceParams({ status: context.listing.status, job: isOpen ? undefined : job.id })}
        >
          <span class="job-summary">
            <span class={job.error && "bad-text"}>{job.error?.slice(0, 300) ?? job.function_id}</span>
            <code>{job.payload.text.slice(0, 600).replace(/\n\s*/g, " ")}</code>
          </span>
          <span class="job-facts">
            <When at={time} now={context.now} />
            {job.failed_attempts > 0 && <span>{counted(job.failed_attempts, "attempt")}</span>}
          </span>
        </button>
      </div>
      {isOpen && <JobDetails job={job} {...context} />}
    </li>
  );
}

/** The job that a link names, when it has moved off the page that the link names. */
export function LinkedJob({ id, ...context }: Context & { id: string }): VNode | null {
  const { data, error } = useQuery("job", { queue: context.inbox.name, message_id: id });
  if (data) return <JobItem job={data} isOpen {...context} />;
  if (data !== null && (!error || error.isOutage)) return null;
  const close = (
    <button type="button" onClick={() => replaceParams({ job: undefined })}>
      Close
    </button>
  );
  return (
    <li>
      <Notice tone="quiet" title={error ? "That job is not on this page" : "That job is already gone"} actions={close}>
        <p>
          <code>{id}</code> has finished, or was cancelled, purged or discarded.
          {error && " It may also be on another page: this backend cannot look a job up."}
        </p>
      </Notice>
    </li>
  );
}
