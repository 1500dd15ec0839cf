import { Histogram } from "./histogram.ts";

/** Times a backend's commits, one at a time. Writes that overlap the timed one, as in a batch, pay nothing. */
export class CommitTimer {
  readonly kind: string;
  readonly adapter: string;
  readonly durations = new Histogram();
  #isTiming = false;

  constructor(kind: string, adapter: string) {
    this.kind = kind;
    this.adapter = adapter;
  }

  time<T>(commit: () => Promise<T>): Promise<T> {
    if (this.#isTiming) return commit();
    const startedAt = performance.now();
    const result = commit();
    const finish = (): void => {
      this.#isTiming = false;
      this.durations.record(performance.now() - startedAt);
    };
    this.#isTiming = true;
    result.then(finish, finish);
    return result;
  }
}

/** What has to be measured as it happens. All else is asked for when somebody wants to know. */
export class Meters {
  readonly commits: CommitTimer[] = [];

  commitTimer(kind: string, adapter: string): CommitTimer {
    const known = this.commits.find((timer) => timer.kind === kind && timer.adapter === adapter);
    const timer = known ?? new CommitTimer(kind, adapter);
    if (!known) this.commits.push(timer);
    return timer;
  }
}
