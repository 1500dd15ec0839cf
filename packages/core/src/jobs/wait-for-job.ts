import type { Inbox, JobControl, StoredJob } from "../queue/adapter.ts";
import { deferred, ignore, keepTrying } from "../timing/promises.ts";

export interface JobWait {
  /** Resolves with the job once `isOver` holds, or with `undefined` once it is gone. Outlasts a failing backend. */
  result: Promise<StoredJob | undefined>;
  /** Ends the wait, unless it has ended. */
  fail(reason: unknown): void;
}

export function waitForJob(
  control: JobControl,
  inbox: Inbox,
  id: string,
  isOver: (job: StoredJob) => boolean,
): JobWait {
  const { promise, resolve, reject } = deferred<StoredJob | undefined>();
  let isWaiting = true;
  let isLooking = false;
  let mayHaveChanged = false;
  const lookOnce = async (): Promise<void> => {
    mayHaveChanged = false;
    const job = await control.get(inbox, id);
    if (!job || isOver(job)) resolve(job);
  };
  const look = async (): Promise<void> => {
    mayHaveChanged = true;
    if (isLooking) return;
    isLooking = true;
    while (isWaiting && mayHaveChanged) await keepTrying(lookOnce, () => isWaiting, ignore);
    isLooking = false;
  };
  const unwatch = control.watch(inbox, id, look);
  void promise.catch(ignore).then(() => {
    isWaiting = false;
    unwatch();
  });
  void look();
  return { result: promise, fail: reject };
}
