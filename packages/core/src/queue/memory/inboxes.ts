import type { Clock } from "@iii-ts/protocol";
import { type Inbox, inboxKey } from "../adapter.ts";
import { MemoryInbox } from "./memory-inbox.ts";

/** Every inbox, by name and by topic. One that is looked up is first brought up to the clock. */
export class Inboxes {
  readonly #byKey = new Map<string, MemoryInbox>();
  readonly #byTopic = new Map<string, Set<MemoryInbox>>();
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  names(): Inbox[] {
    return Array.from(this.#byKey.values(), ({ name }) => ({ ...name }));
  }

  find(name: Inbox): MemoryInbox | undefined {
    const inbox = this.#byKey.get(inboxKey(name));
    inbox?.jobs.advance(this.#clock.now());
    return inbox;
  }

  findOrCreate(name: Inbox): MemoryInbox {
    const found = this.find(name);
    if (found) return found;
    const inbox = new MemoryInbox(name);
    this.#byKey.set(inboxKey(name), inbox);
    if ("topic" in name) this.#byTopic.set(name.topic, (this.#byTopic.get(name.topic) ?? new Set()).add(inbox));
    return inbox;
  }

  collectorsOf(topic: string): MemoryInbox[] {
    const collectors = [...(this.#byTopic.get(topic) ?? [])].filter(({ collecting }) => collecting);
    for (const { jobs } of collectors) jobs.advance(this.#clock.now());
    return collectors;
  }

  delete(inbox: MemoryInbox): void {
    const { name } = inbox;
    this.#byKey.delete(inboxKey(name));
    if (!("topic" in name)) return;
    const siblings = this.#byTopic.get(name.topic);
    if (siblings?.delete(inbox) && siblings.size === 0) this.#byTopic.delete(name.topic);
  }
}
