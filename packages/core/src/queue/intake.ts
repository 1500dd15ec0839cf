import type { JsonText } from "@iii-ts/protocol";
import type { NewJob } from "@iii-ts/queue-rules";

/** What an application stored in the backend itself to ask for a job. No engine has checked it. */
export interface JobRequest {
  id: string;
  /** A payload for `engine::queue::enqueue`, with a `messageReceiptId`. */
  body: JsonText;
  enqueuedAt: number;
}

/** Lets applications enqueue within transactions of their own. */
export interface Intake {
  /**
   * From now on replaces each request, oldest first, with the job that `convert` gives for it, in one atomic step.
   * `convert` never throws, and may be called again for a request. The function returned stops.
   */
  serve(convert: (request: JobRequest) => NewJob): Promise<() => void>;
  /** Whether any request waits for an engine. */
  hasRequests(): Promise<boolean>;
}
