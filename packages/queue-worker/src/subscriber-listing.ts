import type { Inspect, Subscription } from "@iii-ts/core";
import { ignore } from "@iii-ts/core/protocol";
import { functionIdOf, isAside, originOf } from "@iii-ts/jobs";

/** The stored subscriptions of one function to one topic. */
interface Family {
  /** Those that get, or got, the topic's messages. */
  inboxes: Subscription[];
  /** The triggers that have an aside, because they share one of those. */
  sharers: Subscription[];
}

const NO_FAMILY: Family = { inboxes: [], sharers: [] };

export function familyKey(inbox: Subscription): string {
  return `${inbox.topic}\0${functionIdOf(inbox)}`;
}

/** What a backend listed when it was last asked. */
export class SubscriberListing {
  readonly #inspect: Inspect;
  #families = new Map<string, Family>();
  #topics = new Set<string>();
  #reading: Promise<void> = Promise.resolve();
  #next: Promise<void> | undefined;

  constructor(inspect: Inspect) {
    this.#inspect = inspect;
  }

  familyOf(trigger: Subscription): Family {
    return this.#families.get(familyKey(trigger)) ?? NO_FAMILY;
  }

  hasTopic(topic: string): boolean {
    return this.#topics.has(topic);
  }

  /** Resolves after a listing that began after the call. Calls that come during one listing share the next. */
  refresh(): Promise<void> {
    this.#next ??= this.#reading.then(() => {
      this.#next = undefined;
      const read = this.#read();
      this.#reading = read.catch(ignore);
      return read;
    });
    return this.#next;
  }

  async #read(): Promise<void> {
    const families = new Map<string, Family>();
    const topics = new Set<string>();
    for (const inbox of await this.#inspect.inboxes()) {
      if (!("topic" in inbox)) continue;
      topics.add(inbox.topic);
      const trigger = originOf(inbox);
      const family = families.get(familyKey(trigger)) ?? { inboxes: [], sharers: [] };
      (isAside(inbox) ? family.sharers : family.inboxes).push(trigger);
      families.set(familyKey(trigger), family);
    }
    this.#families = families;
    this.#topics = topics;
  }
}
