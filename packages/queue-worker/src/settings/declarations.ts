import { covers } from "@iii-ts/core/worker";
import { DEFAULT_QUEUE_SETTINGS, type QueueSettings } from "../config.ts";

export function isPattern(name: string): boolean {
  return name.endsWith("*");
}

/** Settings by queue name or pattern. A queue has those of its own name, or else of the longest pattern that fits. */
export class Declarations {
  readonly byName: ReadonlyMap<string, QueueSettings>;
  readonly #longestFirst: string[];

  constructor(entries: Iterable<readonly [string, QueueSettings]>) {
    this.byName = new Map(entries);
    this.#longestFirst = [...this.byName.keys()].filter(isPattern).sort((left, right) => right.length - left.length);
  }

  /** The name or pattern that declares a queue. */
  nameFor(queue: string): string | undefined {
    return this.byName.has(queue) ? queue : this.#longestFirst.find((pattern) => covers(pattern, queue));
  }

  find(queue: string): QueueSettings | undefined {
    const name = this.nameFor(queue);
    return name === undefined ? undefined : this.byName.get(name);
  }

  settingsOf(queue: string): QueueSettings {
    return this.find(queue) ?? DEFAULT_QUEUE_SETTINGS;
  }
}
