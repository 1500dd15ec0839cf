import { type Inbox, inboxKey, type Job, type TakeUp } from "@iii-ts/core";
import { ticketPrefix } from "@iii-ts/core/protocol";
import type { Peer } from "@iii-ts/core/worker";
import { storedJobId } from "../subscription-names.ts";
import type { RunPlan, RunSite } from "./plan.ts";

/** All that an engine needs to take a run up. A worker gets it as text, and gives it back unchanged. */
export interface Ticket {
  inbox: Inbox;
  /** Among the triggers that share the inbox, the one that got the job. */
  trigger: string | undefined;
  run: TakeUp;
  bytes: number;
}

/** The terms, the place, the counts and the lease. The place is the trigger and the key of the inbox. */
const TICKET = /^\w+:\w+:([\w-]+):(\d{1,9}):(\d{1,9}):(-?\d{1,16}(?:\.\d+)?):(\d{1,9}):(.+)$/s;

/** Writes the tickets of one consumer's jobs. `onResult` hears of each worker that answers such a job. */
export class Tickets {
  readonly onResult: (peer: Peer) => void;
  readonly #site: RunSite;
  /** By trigger. It is the same for many jobs. */
  readonly #starts = new Map<string | undefined, string>();

  constructor(site: RunSite, onResult: (peer: Peer) => void) {
    this.#site = site;
    this.onResult = onResult;
  }

  write({ sharing }: RunPlan, { attempts, interruptions, enqueuedAt, body }: Job, lease: string): string {
    const trigger = sharing?.trigger.subscription;
    const start = this.#starts.get(trigger) ?? this.#startFor(trigger);
    return `${start}:${attempts}:${interruptions}:${enqueuedAt}:${body.length}:${lease}`;
  }

  #startFor(trigger: string | undefined): string {
    const { inbox, backend } = this.#site;
    const terms = { graceMs: backend.adapter.graceMs as number, isShared: backend.adapter.guarantees?.shared ?? false };
    const start = ticketPrefix(terms) + Buffer.from(`${trigger ?? ""}\0${inboxKey(inbox)}`).toString("base64url");
    this.#starts.set(trigger, start);
    return start;
  }
}

/** Gives nothing for a text that no engine wrote. A ticket leaves out the id of its job, which the worker has anyway. */
export function readTicket(text: string, publicId: string): Ticket | undefined {
  const [, place, attempts, interruptions, enqueuedAt, bytes, lease = ""] = TICKET.exec(text.toWellFormed()) ?? [];
  if (!place) return undefined;
  const [trigger, name = "", subscription] = Buffer.from(place, "base64url").toString().split("\0");
  const inbox = subscription === undefined ? { queue: name } : { topic: name, subscription };
  const id = storedJobId(inbox, publicId.toWellFormed()) ?? "";
  return {
    inbox,
    trigger: trigger || undefined,
    run: {
      id,
      lease,
      attempts: Number(attempts),
      interruptions: Number(interruptions),
      enqueuedAt: Number(enqueuedAt),
    },
    bytes: Number(bytes),
  };
}
