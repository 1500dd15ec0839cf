import { randomUUID } from "node:crypto";
import { type Inbox, inboxKey } from "@iii-ts/core";
import { digest } from "@iii-ts/core/adapter";

/** A queue of ungrouped jobs. With `functionId`, they met an engine that lacks that function. */
export interface Lane {
  priority: number;
  functionId?: string;
}

/** The broker's own direct exchange. Nobody can delete it, which would drop every binding without a sign. */
export const TOPIC_EXCHANGE = "amq.direct";

export const MAIN_LANE: Lane = { priority: 0 };

/** The queues that an inbox gets only when it needs them, as it does lanes. */
export type Part = "ordered" | "notes" | "dead";

export function laneKey({ priority, functionId }: Lane): string {
  const work = priority === 0 ? "work" : `work-${priority}`;
  return functionId === undefined ? work : `${work}.${nameFor(functionId, functionId, 16)}`;
}

/** Users' names can be too long for the broker, so the digest identifies and the label only helps an operator. */
function nameFor(label: string, identity: string, labelLength: number): string {
  return `${label.replace(/[^\w.:-]+/g, "_").slice(0, labelLength)}.${digest(identity).slice(0, 20)}`;
}

/** The queues that make up one inbox. */
export class InboxNames {
  readonly work: string;
  /** Grouped jobs, which one engine consumes at a time. */
  readonly ordered: string;
  /** What that engine knows about the heads of the groups, for the next one. */
  readonly notes: string;
  readonly dead: string;
  /** Always empty. Each open consumer of the inbox consumes it, so that the broker counts them. */
  readonly presence: string;
  /** An exclusive queue that exists while an engine reads the dead letters. */
  readonly deadLock: string;
  readonly #stem: string;

  constructor(prefix: string, inbox: Inbox) {
    const label = "queue" in inbox ? inbox.queue : `${inbox.topic}:${inbox.subscription}`;
    this.#stem = `${prefix}.${nameFor(label, inboxKey(inbox), 48)}`;
    this.work = `${this.#stem}.${laneKey(MAIN_LANE)}`;
    this.ordered = `${this.#stem}.ordered`;
    this.notes = `${this.#stem}.notes`;
    this.dead = `${this.#stem}.dead`;
    this.presence = `${this.#stem}.presence`;
    this.deadLock = `${this.#stem}.dead-lock`;
  }

  lane(lane: Lane): string {
    return lane === MAIN_LANE ? this.work : `${this.#stem}.${laneKey(lane)}`;
  }
}

/** Every name that the adapter gives to something in the broker. */
export class Names {
  readonly catalog: string;
  readonly catalogEcho: string;
  readonly due: string;
  /** Always empty; `ConsumerChannel.close` reads it. */
  readonly empty: string;
  readonly #prefix: string;
  readonly #inboxes = new Map<string, InboxNames>();

  constructor(prefix: string) {
    this.#prefix = prefix;
    this.catalog = `${prefix}.catalog`;
    this.catalogEcho = `${prefix}.catalog-echo`;
    this.due = `${prefix}.due`;
    this.empty = `${prefix}.empty`;
  }

  of(inbox: Inbox): InboxNames {
    const key = inboxKey(inbox);
    const names = this.#inboxes.get(key) ?? new InboxNames(this.#prefix, inbox);
    this.#inboxes.set(key, names);
    return names;
  }

  fleeting(): string {
    return `${this.#prefix}.fleeting-${randomUUID()}`;
  }

  rung(ms: number): string {
    return `${this.#prefix}.delay-${ms}`;
  }

  topicRoute(topic: string, isGrouped: boolean): string {
    // A routing key holds 255 bytes. Most topics fit as they are, which spares each publish a hash.
    const key = Buffer.byteLength(topic) <= 160 ? `=${topic}` : `#${digest(topic)}`;
    return `${this.#prefix}/${isGrouped ? "grouped" : "plain"}${key}`;
  }
}
