import { type Clock, systemClock } from "./clock.ts";
import { ignore } from "./promises.ts";

/**
 * Runs housekeeping now, and again `intervalMs` after each run ends. A failure is left for the next run to mend:
 * the calls that need the same backend report it. Returns the function that stops it.
 */
export function repeat(intervalMs: number, work: () => Promise<unknown>, clock: Clock = systemClock): () => void {
  let isStopped = false;
  let cancel: () => void = ignore;
  const run = async (): Promise<void> => {
    await work().catch(ignore);
    if (!isStopped) cancel = clock.after(intervalMs, run);
  };
  void run();
  return () => {
    isStopped = true;
    cancel();
  };
}
