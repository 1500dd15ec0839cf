import type { Engine, Job, JobControl, Key, NewJob, Subscription } from "@iii-ts/core";
import { ignore } from "@iii-ts/core/protocol";
import { digest, warningsOf } from "@iii-ts/core/worker";
import { asideOf, bindingIdOf, functionIdOf, headersOf, type Turn, waitForJob } from "@iii-ts/jobs";
import { subjectOf } from "../rules/event.ts";
import { compete, isRetired } from "../rules/rule.ts";
import { RESERVED } from "../scopes.ts";
import type { Store } from "../stores/store.ts";

/** The id of the last job of a group that was set aside for each trigger, by its subscription. It is stored as JSON. */
type Trail = Record<string, string>;

/** Links a job that is set aside to the one of its group before it. */
interface TrailHeaders {
  after?: string;
}

function trailKey({ subscription }: Subscription, { group }: Job): Key {
  return { scope: RESERVED.trails, key: digest(`${subscription}\0${group}`) };
}

/** Keeps the changes of a key in order when some of them are set aside. */
export class KeyOrder {
  readonly #engine: Engine;
  readonly #store: Store;
  readonly #control: JobControl;
  readonly #trailLifetimeMs: number;

  constructor(engine: Engine, store: Store, trailLifetimeMs: number) {
    this.#engine = engine;
    this.#store = store;
    this.#control = store.outbox.control;
    this.#trailLifetimeMs = trailLifetimeMs;
  }

  /** Sets nothing aside before `knownAt`, by when every engine has heard of the trigger here and looks for trails. */
  async awaitTurn(turn: Turn, inbox: Subscription, knownAt: number): Promise<void> {
    while (turn.isSetAside && performance.now() < knownAt) await turn.pause();
    const key = trailKey(inbox, turn.job);
    const before = Object.entries(await this.#trailAt(key));
    const left: [string, string][] = [];
    for (const [subscription, id] of before) {
      const isSameLine = turn.isSetAside && subscription === turn.next.subscription;
      if (isSameLine || !(await this.#clear({ topic: inbox.topic, subscription }, id, turn)))
        left.push([subscription, id]);
    }
    if (left.length < before.length) await this.#save(key, Object.fromEntries(left));
  }

  async setAside(copy: NewJob, { job, next }: Turn, inbox: Subscription): Promise<void> {
    const key = trailKey(inbox, job);
    const trail = await this.#trailAt(key);
    const after = trail[next.subscription];
    // The copy commits with the trail, so an engine that was lost after that has stored it already.
    if (after === copy.id) return;
    const headers = JSON.stringify({ ...headersOf(copy), after });
    await this.#save(key, { ...trail, [next.subscription]: copy.id }, { ...copy, headers });
  }

  /**
   * Waits for the jobs up to `id` while a worker holds their trigger. If it is away, they stay for its return, unless
   * it competes with the trigger whose turn it is: then they could only run out of order. Tells whether they are gone.
   */
  async #clear(trigger: Subscription, id: string, turn: Turn): Promise<boolean> {
    const aside = asideOf(trigger);
    for (;;) {
      const last = await this.#control.get(aside, id);
      if (!last || last.status === "dead") return true;
      if (trigger.subscription !== turn.next.subscription && (await turn.isAway(trigger))) {
        const [away, next] = [trigger, turn.next].map(({ subscription }) => this.#store.rules.get(subscription));
        if (away && next && !isRetired(away) && !compete(away, next)) return false;
        if (await this.#skip(aside, id)) return true;
      }
      const wait = waitForJob(this.#control, aside, id, ({ status }) => status === "dead");
      await turn.pause(wait.result.then(ignore, ignore)).finally(() => wait.fail(undefined));
    }
  }

  /** Drops the job `lastId` and those of its group before it. Drops none while a draining worker runs the first. */
  async #skip(aside: Subscription, lastId: string): Promise<boolean> {
    const doomed: { job_id: string }[] = [];
    for (let id: string | undefined = lastId; id !== undefined; ) {
      const job = await this.#control.get(aside, id);
      if (!job || job.status === "dead") break;
      if (job.status === "running" && (await this.#store.outbox.inspect.stats(aside))?.consumers) return false;
      doomed.push({ job_id: id, ...subjectOf(job) });
      id = (headersOf(job) as TrailHeaders).after;
    }
    // Oldest first, so that the rest can still be found after a failure.
    for (const change of doomed.reverse()) {
      await this.#control.cancel(aside, change.job_id);
      warningsOf(this.#engine.log)(
        { function_id: functionIdOf(aside), binding_id: bindingIdOf(aside), ...change },
        "A change that only an absent trigger matches was skipped, because the function has had a later change of its key. If a deploy replaced that trigger, iii bindings remove ends this",
      );
    }
    return true;
  }

  async #trailAt(key: Key): Promise<Trail> {
    return JSON.parse((await this.#store.getTrail(key)) ?? "{}");
  }

  #save(key: Key, trail: Trail, job?: NewJob): Promise<void> {
    const text = Object.keys(trail).length > 0 ? JSON.stringify(trail) : undefined;
    return this.#store.putTrail(key, text, this.#trailLifetimeMs, job);
  }
}
