import { type Claim, type Clock, type Deferred, deferred, ignore, type Release } from "@iii-ts/protocol";
import type { Abortable } from "../../handlers/abortable.ts";
import type { Base } from "../../typed/base.ts";
import type { Execution } from "../replay/execution.ts";
import type { Line } from "./line.ts";
import { Performer } from "./performer.ts";
import { notWanted, Planner } from "./planner.ts";
import { Recorder } from "./recorder.ts";

/** Each commit brings the run's news. When there has been none for this long, the worker asks to be told. */
const LISTEN_AFTER_MS = 20;
/** A step that takes longer is shown as running, which costs a write. */
const SHOW_AFTER_MS = 300;

export interface ActivationSite {
  base: Base;
  clock: Clock;
  /** A digest of the workflow's function. */
  code: string;
  replaysEveryStep: boolean;
  isLeaving(): boolean;
}

/** One worker's hold on one run, from its claim until it lets go. */
export class Activation {
  readonly #clock: Clock;
  readonly #line: Line;
  readonly #execution: Execution;
  readonly #recorder: Recorder;
  readonly #performer: Performer;
  readonly #planner: Planner;
  #hasChanged = false;
  #mustCommit = false;
  #isListening = false;
  #isEngineLeaving = false;
  #idle: Deferred<void> | undefined;
  #timers: NodeJS.Timeout[] | undefined;
  #shown: string | undefined;

  constructor(site: ActivationSite, line: Line, execution: Execution, { crashes }: Claim) {
    const { base, clock, code } = site;
    const isAfterCrash = crashes > 0;
    const recorder = new Recorder(line, execution);
    const performer = new Performer({ base, clock, line, recorder, execution, isAfterCrash });
    // A new job has no interruptions, so the crashes of a long run do not add up.
    const wantsFreshStart = isAfterCrash || site.replaysEveryStep;
    const isLeaving = (): boolean => this.#isEngineLeaving || site.isLeaving();
    this.#planner = new Planner({ execution, performer, recorder, isAfterCrash, isLeaving, wantsFreshStart, code });
    this.#clock = clock;
    this.#line = line;
    this.#execution = execution;
    this.#recorder = recorder;
    this.#performer = performer;
  }

  /** Tells how it let go. Rejects if the run was taken from it. */
  async run(handling: Abortable): Promise<Release["type"]> {
    const execution = this.#execution;
    execution.onChange = this.#wake;
    handling.onAbort = this.#wake;
    try {
      for (;;) {
        handling.throwIfAborted();
        await execution.advance();
        this.#hasChanged = false;
        const release = this.#planner.next();
        if (release || this.#recorder.hasWork || this.#mustCommit) {
          if (await this.#commit(release)) return (release as Release).type;
        } else if (!this.#hasChanged) await this.#rest();
      }
    } finally {
      execution.onChange = ignore;
      handling.onAbort = undefined;
      for (const timer of this.#timers ?? []) clearTimeout(timer);
      if (this.#performer.busy.size > 0)
        this.#performer.abandonAll(handling.abortReason ?? notWanted("its run has moved on"));
    }
  }

  readonly #wake = (): void => {
    this.#hasChanged = true;
    this.#idle?.resolve();
    this.#idle = undefined;
  };

  async #commit(release: Release | undefined): Promise<boolean> {
    const running = this.#performer.runningSince(this.#clock.now() - SHOW_AFTER_MS / 2);
    this.#shown = running && JSON.stringify(running);
    this.#mustCommit = false;
    const reply = await this.#recorder.commit(release, running);
    this.#isEngineLeaving = reply?.draining ?? false;
    return reply?.released ?? false;
  }

  #rest(): Promise<void> {
    if (this.#timers) for (const timer of this.#timers) timer.refresh();
    else
      this.#timers = [setTimeout(() => this.#listen(), LISTEN_AFTER_MS), setTimeout(() => this.#show(), SHOW_AFTER_MS)];
    this.#idle = deferred();
    return this.#idle.promise;
  }

  #listen(): void {
    if (!this.#idle || this.#isListening) return;
    this.#isListening = true;
    const heard = (hasNews: boolean): void => {
      this.#isListening = false;
      this.#mustCommit ||= hasNews;
      this.#wake();
    };
    // The commit then meets the same failure, and deals with it.
    this.#line.listen(this.#execution).then(heard, () => heard(true));
  }

  #show(): void {
    if (JSON.stringify(this.#performer.runningSince(this.#clock.now() - SHOW_AFTER_MS / 2)) === this.#shown) return;
    this.#mustCommit = true;
    this.#wake();
  }
}
