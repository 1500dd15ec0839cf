import { setImmediate as nextTurn } from "node:timers/promises";
import { type CallContext, type Engine, z } from "@iii-ts/core";
import { ignore, parseJson } from "@iii-ts/core/protocol";
import { logFailure, parseRequest, repeat } from "@iii-ts/core/worker";
import { jobsOf, unfinishedIn } from "@iii-ts/jobs";
import type { WaitAddress } from "../records/head.ts";
import { type Homes, TIRELESS } from "../records/homes.ts";
import { keys } from "../records/keys.ts";
import type { OpenWait } from "../records/run-draft.ts";
import { addressed } from "../requests.ts";
import { followerOf, whileOpen } from "./waits.ts";

export const CHANGE_FUNCTION = "workflow::change";

const REVIEW_MS = 5000;
const REVIEWS_PER_CLEARING = 3;
const PAGE = 500;
const followRequest = addressed.extend({ uid: z.string().max(64), step: z.string().max(256) });

interface Follower {
  scope: string;
  wait: WaitAddress;
  /** Its marker has come by, so the events that follow are of changes made since the wait began. */
  isCurrent?: boolean;
}

interface StateEvent {
  event_type: string;
  scope: string;
  key: string;
  new_value: unknown;
}

/**
 * Brings the values of keys to the runs that wait on them. A scope has one state trigger for as long as any run waits
 * there, so each change commits with its event, and a waiting run is only a record.
 */
export class Followers {
  readonly #engine: Engine;
  readonly #homes: Homes;
  readonly #triggers = new Map<string, { bound: Promise<{ unregister(): void }>; users: number; usedIn: number }>();
  /** By key: the followers that gather for its next marker. */
  readonly #markers = new Map<string, { followers: string[]; stored: Promise<void> }>();
  #reviews = 0;
  #stopReviewing: (() => void) | undefined;

  constructor(engine: Engine, homes: Homes) {
    this.#engine = engine;
    this.#homes = homes;
  }

  serve(): void {
    if (this.#stopReviewing) return;
    const report = logFailure(this.#engine.log, "Looking for runs that wait on state failed, and will be tried again");
    this.#stopReviewing = repeat(REVIEW_MS, () => this.#review(), report);
  }

  stop(): void {
    this.#stopReviewing?.();
  }

  /** Once this resolves, the run gets the key's present value and every later one. It may be called again. */
  async follow(payload: unknown): Promise<void> {
    const { uid, step, ...address } = parseRequest(followRequest, payload);
    const [text] = await (await this.#homes.of(address)).read(keys.wait(uid, step));
    if (text === undefined) return;
    const { scope = "", key = "", seq } = parseJson(text) as OpenWait;
    const wait = { ...address, uid, step, seq };
    const { store } = this.#homes;
    const record = store.keyOf(followerOf(scope, key, wait));
    await this.#whileBound(scope, async () => {
      const { value: entry } = await store.submit({
        keys: [record],
        apply: (draft) => draft.get(record) ?? draft.put(record, JSON.stringify({ scope, wait } satisfies Follower)),
      });
      if ((JSON.parse(entry.value) as Follower).isCurrent) return;
      await this.#mark(scope, key, record.key);
    });
  }

  async unfollow(follower: string): Promise<void> {
    const record = this.#homes.store.keyOf(follower);
    await this.#homes.store.submit({ keys: [record], apply: (draft) => draft.delete(record) });
  }

  /** The events of one key come here one at a time, in order. */
  async accept({ event_type, scope, key, new_value }: StateEvent, { metadata }: CallContext): Promise<void> {
    const { followers: marked }: { followers?: string[] } = Object(metadata);
    const value = event_type === "state:deleted" ? undefined : new_value;
    const pass = async (id: string, follower: Follower): Promise<void> => {
      if (!follower.isCurrent && marked === undefined) return;
      const isOpen = await whileOpen(this.#homes, follower.wait, (run, { kind, name, occurrence }) =>
        run.tell({ type: "change", kind, name, occurrence, value }),
      );
      if (!isOpen) await this.unfollow(id);
      else if (!follower.isCurrent) await this.#setCurrent(id, follower);
    };
    if (marked) {
      const { store } = this.#homes;
      const passMarked = async (id: string): Promise<void> => {
        const record = store.keyOf(id);
        const { value: entry } = await store.submit({ keys: [record], apply: (draft) => draft.get(record) });
        if (entry) await pass(id, JSON.parse(entry.value));
      };
      return void (await Promise.all(marked.map(passMarked)));
    }
    for await (const page of this.#homes.store.pages(keys.followers(scope, key), PAGE))
      await Promise.all(page.map((entry) => pass(entry.key, JSON.parse(entry.value))));
  }

  /** A key's events are handled one at a time, so the followers of one turn share a marker. */
  #mark(scope: string, key: string, follower: string): Promise<void> {
    const id = keys.followers(scope, key);
    let marker = this.#markers.get(id);
    if (!marker) {
      const followers: string[] = [];
      const stored = nextTurn().then(() => {
        this.#markers.delete(id);
        return this.#homes.store.mark({ scope, key }, CHANGE_FUNCTION, { followers });
      });
      marker = { followers, stored };
      this.#markers.set(id, marker);
    }
    marker.followers.push(follower);
    return marker.stored;
  }

  async #setCurrent(id: string, follower: Follower): Promise<void> {
    const record = this.#homes.store.keyOf(id);
    const text = JSON.stringify({ ...follower, isCurrent: true });
    await this.#homes.store.submit({ keys: [record], apply: (draft) => draft.get(record) && draft.put(record, text) });
  }

  /** The trigger then counts as needed until the next review. */
  async #whileBound(scope: string, work?: () => unknown): Promise<void> {
    const config = { scope, queue_config: TIRELESS };
    const trigger = this.#triggers.get(scope) ?? {
      bound: this.#engine.registerTrigger({ type: "state", function_id: CHANGE_FUNCTION, config }),
      users: 0,
      usedIn: 0,
    };
    this.#triggers.set(scope, trigger);
    trigger.users++;
    try {
      await trigger.bound.catch((error: unknown) => {
        this.#triggers.delete(scope);
        throw error;
      });
      await work?.();
    } finally {
      trigger.users--;
      trigger.usedIn = this.#reviews;
    }
  }

  /** Holds the trigger of each scope that has a follower, whichever engine added it, and lets the others go. */
  async #review(): Promise<void> {
    const review = ++this.#reviews;
    for (let after: string | undefined; ; ) {
      const { entries } = await this.#homes.store.scan({ prefix: keys.allFollowers, after, limit: 1, maxBytes: 1 });
      if (!entries[0]) break;
      const { scope }: Follower = JSON.parse(entries[0].value);
      await this.#whileBound(scope).catch(ignore);
      after = `${keys.followers(scope)}~`;
    }
    for (const [scope, { bound, users, usedIn }] of this.#triggers) {
      if (users > 0 || usedIn >= review) continue;
      this.#triggers.delete(scope);
      bound.then(({ unregister }) => unregister(), ignore);
    }
    if (review % REVIEWS_PER_CLEARING === 1) await this.#clear();
  }

  /** Stops the triggers that a dead engine has left, and drops the events that no follower is left to get. */
  async #clear(): Promise<void> {
    for (const { source, inbox } of await jobsOf(this.#engine).named(`state:${CHANGE_FUNCTION}`)) {
      const { inspect, control } = source.backend.adapter;
      const stats = await inspect?.stats(inbox);
      if (!stats || !("topic" in inbox) || stats.consumers > 0 || !(stats.collecting || unfinishedIn(stats))) continue;
      // A follower is stored before its events, so one that is not found now needs none up to this mark.
      const upTo = await control?.mark?.(inbox);
      const { scope } = (await source.filterOf?.(inbox)) ?? {};
      if (typeof scope === "string") {
        const prefix = keys.followers(scope);
        if ((await this.#homes.store.scan({ prefix, limit: 1, maxBytes: 1 })).entries.length > 0) continue;
        // Only a consumer takes back the jobs that were running.
        if (stats.running || upTo === undefined) await this.#whileBound(scope);
      }
      await source.bindings.stopCollecting(inbox);
      if (upTo !== undefined) await control?.purge(inbox, upTo);
    }
  }
}
