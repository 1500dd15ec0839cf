import { type Inbox, type Job, type JsonText, systemClock } from "@iii-ts/core";
import { newJobId } from "@iii-ts/core/adapter";
import { parseObject } from "../broker/parse-object.ts";

/** All of a job but its body. Nothing goes in AMQP headers, which are small, lossy and able to reroute a message. */
export interface Head extends Omit<Job, "body" | "dedupKey"> {
  /** Only in the delay queues, which all inboxes share. */
  delayed?: { inbox: Inbox; since: number };
  /** Only in a dead letter. `sequence` orders one engine's deaths within a millisecond. */
  death?: { error: JsonText; at: number; sequence: number };
}

/** The body of a received job stays in bytes, off the heap, until the job starts. */
export interface Envelope {
  head: Head;
  body: Buffer | JsonText;
}

const NEWLINE = 10;

/** A line of JSON for the head, then the body as it is. */
export function encode({ head, body }: Envelope): Buffer {
  const line = `${JSON.stringify(head)}\n`;
  return typeof body === "string" ? Buffer.from(line + body) : Buffer.concat([Buffer.from(line), body]);
}

function isHead(head: Head): boolean {
  const { id, headers, functionId, group, enqueuedAt, attempts, interruptions, runAt, priority, death } = head;
  return (
    typeof id === "string" &&
    [headers, functionId, group].every((text) => text === undefined || typeof text === "string") &&
    [enqueuedAt, attempts, interruptions, runAt ?? 0, priority ?? 0].every(Number.isFinite) &&
    (death === undefined || (typeof death?.error === "string" && Number.isFinite(death.at)))
  );
}

/** A damaged message, or another program's, is read as a dead letter that holds the message as a string. */
export function decode(content: Buffer): Envelope {
  const end = content.indexOf(NEWLINE);
  const head = parseObject<Head>(content.toString("utf8", 0, Math.max(end, 0)));
  if (head && isHead(head)) return { head, body: content.subarray(end + 1) };
  const at = systemClock.now();
  const error = JSON.stringify({
    code: "NOT_A_JOB",
    message: "This message is damaged, or was not enqueued through an engine.",
  });
  const id = typeof head?.id === "string" ? head.id : newJobId();
  return {
    head: { id, enqueuedAt: at, attempts: 0, interruptions: 0, death: { error, at, sequence: 0 } },
    body: JSON.stringify(content.toString()),
  };
}

/** Only what a job and its head have in common. */
export function headOf(job: Omit<Job, "body">): Omit<Job, "body"> {
  const { id, headers, enqueuedAt, functionId, group, runAt, priority, attempts, interruptions } = job;
  return { id, headers, enqueuedAt, functionId, group, runAt, priority, attempts, interruptions };
}

export function toJob({ head, body }: Envelope): Job {
  const job = headOf(head) as Job;
  job.body = body.toString();
  return job;
}
