import { CHUNK_JOBS, type NewJob, type Receipt } from "@iii-ts/queue-rules";

type Enqueue = (jobs: readonly NewJob[]) => Promise<Receipt[]>;

/** Runs one enqueue at a time. The calls that come meanwhile go together in the next, up to a chunk of jobs. */
export function inCallOrder(enqueue: Enqueue): Enqueue {
  let latest: Promise<unknown> = Promise.resolve();
  let open: { jobs: (readonly NewJob[])[]; count: number; receipts: Promise<Receipt[]> } | undefined;
  return async (jobs) => {
    if (!open || open.count >= CHUNK_JOBS) {
      const calls: (readonly NewJob[])[] = [];
      const start = (): Promise<Receipt[]> => {
        if (open?.jobs === calls) open = undefined;
        return enqueue(calls.flat());
      };
      open = { jobs: calls, count: 0, receipts: latest.then(start, start) };
      latest = open.receipts;
    }
    const first = open.count;
    open.jobs.push(jobs);
    open.count += jobs.length;
    return (await open.receipts).slice(first, first + jobs.length);
  };
}
