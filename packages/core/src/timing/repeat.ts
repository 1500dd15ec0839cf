import { type Clock, ignore, systemClock } from "@iii-ts/protocol";

/**
 * Runs housekeeping now, and again `intervalMs` after each run ends. A failure goes to `onFailure`, and is left
 * for the next run to mend. Returns the function that stops it.
 */
export function repeat(
  intervalMs: number,
  work: () => Promise<unknown>,
  onFailure: (error: unknown) => void,
  clock: Clock = systemClock,
): () => void {
  let isStopped = false;
  let cancel: () => void = ignore;
  const run = async (): Promise<void> => {
    await work().catch(onFailure);
    if (!isStopped) cancel = clock.after(intervalMs, run);
  };
  void run();
  return () => {
    isStopped = true;
    cancel();
  };
}
