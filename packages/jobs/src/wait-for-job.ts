import { EngineError, type Inbox, type JobControl, type StoredJob } from "@iii-ts/core";
import { deferred, ignore, keepTrying } from "@iii-ts/core/protocol";
import type { Peer } from "@iii-ts/core/worker";

export interface JobWait {
  /** Resolves with the job once `isOver` holds, or with `undefined` once it is gone. Outlasts a failing backend. */
  result: Promise<StoredJob | undefined>;
  /** Ends the wait, unless it has ended. */
  fail(reason: unknown): void;
}

/** The wait fails when `waiter` disconnects, since nobody is left to hear the result. */
export function waitForJob(
  control: JobControl,
  inbox: Inbox,
  id: string,
  isOver: (job: StoredJob) => boolean,
  waiter?: Peer,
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
  const stopListening = waiter?.onGone(() => {
    isWaiting = false;
    reject(new EngineError("CONNECTION_LOST", "The caller disconnected while it waited for a job."));
  });
  void promise.catch(ignore).then(() => {
    isWaiting = false;
    unwatch();
    stopListening?.();
  });
  void look();
  return { result: promise, fail: reject };
}
