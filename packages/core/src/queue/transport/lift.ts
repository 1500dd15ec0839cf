import { isEngineError, messageOf, notApplied, outcomeUnknown } from "@iii-ts/protocol";
import type { Guarantees } from "../../storage/guarantees.ts";
import { Turnstile } from "../../timing/turnstile.ts";
import { type Inbox, inboxKey, type NewJob, type QueueAdapter, type QueueFeature } from "../adapter.ts";
import { Arrivals } from "./arrivals.ts";
import { toMessage } from "./message.ts";
import { Tap } from "./tap.ts";
import type { QueueTransport, TransportHost } from "./transport.ts";

const IN_MEMORY: Guarantees = {
  survives: "nothing",
  shared: false,
  notes: [
    "Its transport declares no guarantees, so delivered jobs wait in this engine's memory, whether or not it can run them.",
  ],
};

/** Makes a queue adapter of a transport. The engine does this to a factory's result by itself. */
export function liftTransport(engine: TransportHost, transport: QueueTransport): QueueAdapter {
  const guarantees = transport.guarantees ?? IN_MEMORY;
  const arrivals = new Arrivals(engine, guarantees, (job) => (tapOf(job.to).isOpen ? send(job) : undefined));
  const taps = new Map<string, Tap>();
  const line = new Turnstile();
  /** Ends the wait for an `enqueue` that delivers before it returns, and so may be waiting for a handler. */
  const onArrival = new Map<string, () => void>();

  function tapOf(inbox: Inbox): Tap {
    const tap =
      taps.get(inboxKey(inbox)) ??
      new Tap(engine, transport, inbox, (job) => {
        if (guarantees.survives !== "nothing") onArrival.get(job.id)?.();
        return arrivals.add(inbox, job, onArrival.has(job.id));
      });
    taps.set(inboxKey(inbox), tap);
    return tap;
  }

  /** A transport may drop what nobody subscribes to, and an inbox exists from its first job. */
  async function openInboxesOf(jobs: readonly NewJob[]): Promise<void> {
    try {
      await Promise.all(
        jobs.map(({ to }) => ("queue" in to || "subscription" in to) && tapOf(to).open({ takesCopies: false })),
      );
    } catch (cause) {
      throw notApplied(`The transport failed to subscribe: ${messageOf(cause)}`, cause);
    }
  }

  async function send(job: NewJob): Promise<string> {
    const { id, to } = job;
    try {
      await new Promise<void>((resolve, reject) => {
        onArrival.set(id, resolve);
        Promise.resolve(transport.enqueue("queue" in to ? to.queue : to.topic, toMessage(job))).then(resolve, reject);
      });
      return id;
    } finally {
      onArrival.delete(id);
    }
  }

  async function sendAll(jobs: readonly NewJob[]): Promise<string[]> {
    try {
      return await Promise.all(jobs.map(send));
    } catch (cause) {
      // One job's refusal says nothing of the others in its batch.
      if (jobs.length === 1 && isEngineError(cause)) throw cause;
      throw outcomeUnknown(`The transport failed to enqueue: ${messageOf(cause)}`, cause);
    }
  }

  return {
    guarantees,
    limits: transport.limits,
    honours: new Set<QueueFeature>(["routing"]),
    enqueue: (jobs) => line.pass(openInboxesOf(jobs), () => sendAll(jobs)),
    async subscribe(inbox, deliver, options) {
      await tapOf(inbox).open({ takesCopies: "topic" in inbox });
      return arrivals.consume(inbox, deliver, options);
    },
    unsubscribe: async (subscription) => taps.get(inboxKey(subscription))?.close(),
    async destroy() {
      await arrivals.destroy();
      if (transport.destroy) await transport.destroy();
      else await Promise.all([...taps.values()].map((tap) => tap.close()));
    },
  };
}
