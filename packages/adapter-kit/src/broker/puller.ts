import { randomUUID } from "node:crypto";
import type { Claim, Exchange, Exchanged, Inbox, Job, Settlement } from "@iii-ts/core";
import { digest } from "@iii-ts/core/adapter";
import { MIB } from "@iii-ts/core/protocol";
import type { Broker, PulledMessage } from "./broker.ts";
import type { Directory } from "./directory.ts";
import { channelOf, seal, unseal } from "./envelope.ts";

/** How often a consumer with free slots looks for the jobs that other engines have sent. */
const POLL_MS = 100;
/** How often it looks for new channels. */
const DIRECTORY_POLL_MS = 500;

interface Held {
  message: PulledMessage;
  channel: string;
  id: string;
  job: Job;
  /** Up to this time the broker is sure to keep the message hidden. */
  until: number;
}

/** Does one consumer's exchanges on a broker. */
export class Puller {
  readonly #broker: Broker;
  readonly #directory: Directory;
  readonly #inbox: Inbox;
  readonly #held = new Map<string, Held>();
  /** In the order in which they are next tried. `undefined` is for the jobs that name no function. */
  readonly #functions = new Set<string | undefined>();
  #listedAt = -Infinity;
  #attachedAt = performance.now();

  constructor(broker: Broker, directory: Directory, inbox: Inbox) {
    this.#broker = broker;
    this.#directory = directory;
    this.#inbox = inbox;
    if ("topic" in inbox) this.expect(undefined);
  }

  expect(functionId: string | undefined): void {
    this.#functions.add(functionId);
  }

  async exchange(request: Exchange): Promise<Exchanged> {
    const lost = request.renew.filter((lease) => (this.#held.get(lease)?.until ?? 0) <= performance.now());
    const steps = [
      ...request.settle.map((settlement) => this.#settle(settlement)),
      ...request.renew.filter((lease) => !lost.includes(lease)).map((lease) => this.#extend(lease)),
      this.#stayAttached(request.consumerId),
    ];
    // After a failure the same settlements come again, and must not overlap with these.
    await Promise.allSettled(steps);
    await Promise.all(steps);
    const { claims, ...rest } = await this.#claim(request);
    return { lost, claims: claims.filter(({ lease }) => this.#keepUnlessLapsed(lease)), ...rest };
  }

  /** A pull that hangs can outlast the leases of the jobs pulled before it, which another consumer may then run. */
  #keepUnlessLapsed(lease: string): boolean {
    const isLapsed = (this.#held.get(lease) as Held).until <= performance.now();
    if (isLapsed) this.#held.delete(lease);
    return !isLapsed;
  }

  async #settle({ lease, outcome }: Settlement): Promise<void> {
    const held = this.#held.get(lease);
    if (!held) return;
    const { message, channel, id, job, until } = held;
    // The broker has taken such a message back, so only a finished job is worth one try at an answer.
    const isLost = until <= performance.now();
    if (isLost) this.#held.delete(lease);
    if (outcome.type === "release") {
      if (isLost) return;
      // A broker counts every redelivery alike. A copy at the back carries the true count of interruptions.
      const interruptions = job.interruptions + Number(outcome.interrupted);
      await this.#broker.publish([seal(channel, digest(id), { ...job, interruptions })]);
    }
    await message.acknowledge();
    this.#held.delete(lease);
  }

  async #extend(lease: string): Promise<void> {
    const held = this.#held.get(lease) as Held;
    const until = performance.now() + this.#broker.leaseMs;
    await held.message.extend();
    // An extension that was held up may have reached the broker after it gave the message to another engine.
    if (performance.now() < held.until) held.until = until;
  }

  async #stayAttached(consumerId: string): Promise<void> {
    const now = performance.now();
    if (now - this.#attachedAt < this.#broker.leaseMs / 4) return;
    // After a whole lease, other engines may have taken this consumer for gone and stopped its subscription.
    if (now - this.#attachedAt >= this.#broker.leaseMs) await this.#directory.attach(this.#inbox, consumerId);
    else await this.#directory.showConsumer(this.#inbox, consumerId);
    this.#attachedAt = now;
  }

  async #claim({ demand, maxBytes = Infinity }: Exchange): Promise<Omit<Exchanged, "lost">> {
    const claims: Claim[] = [];
    if (demand.jobs === 0) return { claims };
    const { messageBytes, leaseMs } = this.#broker;
    const line = (await this.#knownFunctions()).filter(
      (name) => name === undefined || demand.functions?.has(name) !== false,
    );
    // Nothing is extended during a claim, so a long one would cost leases.
    const stopAt = performance.now() + leaseMs / 10;
    for (let bytes = 0; line.length > 0 && claims.length < demand.jobs && bytes < demand.bytes; ) {
      // The size of a message is not known before it is pulled, so there has to be room for the largest.
      if (bytes + messageBytes > maxBytes) return { claims, nextBytes: messageBytes + MIB / 4 };
      if (claims.length > 0 && performance.now() > stopAt) return { claims, dueInMs: 0 };
      const functionId = line.shift();
      // Jobs in hand are delivered all the same, and the next exchange meets the failure again.
      const claim = await this.#pull(functionId).catch((error) =>
        claims.length > 0 ? undefined : Promise.reject(error),
      );
      if (!claim) continue;
      claims.push(claim);
      bytes += claim.job.body.length;
      line.push(functionId);
    }
    return { claims, dueInMs: POLL_MS };
  }

  async #knownFunctions(): Promise<(string | undefined)[]> {
    if ("queue" in this.#inbox && performance.now() - this.#listedAt > DIRECTORY_POLL_MS) {
      for (const name of await this.#directory.functionsOf(this.#inbox)) this.expect(name);
      this.#listedAt = performance.now();
    }
    return [...this.#functions];
  }

  async #pull(functionId: string | undefined): Promise<Claim | undefined> {
    const channel = channelOf(this.#inbox, functionId);
    const until = performance.now() + this.#broker.leaseMs;
    const message = await this.#broker.pull(channel);
    if (!message) return undefined;
    // The function goes to the back, so that a busy one does not starve the others.
    this.#functions.delete(functionId);
    this.#functions.add(functionId);
    const { id, job } = unseal(message);
    const lease = randomUUID();
    this.#held.set(lease, { message, channel, id, job, until });
    return { job, lease };
  }
}
