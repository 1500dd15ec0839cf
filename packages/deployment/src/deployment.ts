import { setTimeout as sleep } from "node:timers/promises";
import { Broadcasts, Router } from "@iii-ts/call-router";
import type { Engine, StateAdapter, Transactional } from "@iii-ts/core";
import { deferred, ignore, messageOf, settlesWithin } from "@iii-ts/core/protocol";
import {
  type Backend,
  CALL_ROUTER,
  type EngineRow,
  type EngineStatus,
  engineRowOf,
  Listeners,
  logFailure,
  OTHER_ENGINES,
  sharedService,
  statusOf,
} from "@iii-ts/core/worker";
import { discoveryAcross } from "./discovery.ts";
import { Report } from "./report.ts";
import { type Member, Roster } from "./roster.ts";
import { type Heartbeat, RosterStore } from "./roster-store.ts";

/** A heartbeat lasts this long by the store's clock, so that is how soon a dead engine drops out. */
const LIFETIME_MS = 7000;
const RENEWAL_MS = 1500;
const POLL_MS = 1000;
/** Gathers a worker's registrations into one write. */
const GATHER_MS = 100;
/** The longest that a question or a start waits for the store. */
const PATIENCE_MS = 1000;
/** An engine writes its reports once it has seen another, so a question waits this long for a newcomer's. */
const INTRODUCTION_MS = 2500;

/** What another engine has said about itself. */
export interface Reported<Content> {
  engine: EngineRow;
  /** Absent if it has never been read. */
  report: Content | undefined;
  /** False if the engine or the store has failed to give the latest. */
  isCurrent: boolean;
  /** How far that engine's clock is ahead of this one's. */
  clockAheadMs: number;
}

/** The roster needs a store that engines share, and that store's clock. */
export function canHoldRoster({ kind, adapter }: Backend): boolean {
  return kind === "state" && adapter.guarantees?.shared === true && Boolean((adapter as StateAdapter).transactional);
}

/**
 * This engine's place among those that share its state store. It keeps a small heartbeat there, and reads the others'.
 * It writes its reports only while there is another engine to read them. Until `join`, it does nothing at all.
 */
export class Deployment {
  /** New for each process. */
  readonly id: string;
  /** Fires when an engine has come, gone or changed its phase. */
  readonly changes = new Listeners();
  /** Reaches no engine unless `carriesMessages`. */
  readonly broadcasts: Broadcasts = new Broadcasts();
  readonly #engine: Engine;
  readonly #roster: Roster;
  readonly #reports: Report<unknown>[] = [];
  #store: RosterStore | undefined;
  #router: Router | undefined;
  #backends: EngineStatus["backends"] = [];
  #clockAheadMs = 0;
  #written: { text: string; at: number } | undefined;
  #isFailing = false;
  #hurried = deferred();
  #beating: Promise<void> | undefined;
  #leaving: Promise<void> | undefined;

  constructor(engine: Engine) {
    this.id = engine.local.id;
    this.#engine = engine;
    this.#roster = new Roster(this.id);
    this.#roster.changes.add((before, after) => {
      if (before && !after) for (const report of this.#reports) report.forget(before.engine.id);
      if (!before) this.#hurry();
      if (before?.engine.phase !== after?.engine.phase) this.changes.emit();
    });
    engine.services.provide(OTHER_ENGINES, discoveryAcross(engine, this));
  }

  /** As of the latest look, which is at most a second old while the store answers. */
  get others(): EngineRow[] {
    return this.#roster.members.map(({ engine }) => engine);
  }

  get carriesMessages(): boolean {
    return this.#router !== undefined;
  }

  /** A sentence on what is wrong with this engine's part in the deployment, for every engine to show. */
  problem(): string | undefined {
    return this.#router?.problem;
  }

  /** Has this engine tell the others what `describe` gives. The function returned gives what they tell. It never rejects. */
  share<Content>(name: string, describe: () => Content): () => Promise<Reported<Content>[]> {
    const report = new Report(name, describe);
    this.#reports.push(report);
    return () => this.#gather(report);
  }

  /** Calls `listener` when some engine's report of this name has changed, come or gone. */
  watch(name: string, listener: () => void): void {
    this.#roster.changes.add((before, after) => {
      if (before?.reports[name] !== after?.reports[name]) listener();
    });
  }

  /** Reads the roster afresh, and tells whether the store answered in time. */
  async refresh(): Promise<boolean> {
    if (!this.#store || this.#leaving) return true;
    const look = this.#roster.look(this.#store).then(() => true, ignore);
    return (await settlesWithin(look, this.#isFailing ? GATHER_MS : PATIENCE_MS)) && (await look) === true;
  }

  /** `backend` is one that `canHoldRoster`. Never rejects: an engine serves whether or not the others can see it. */
  async join(backend: Backend): Promise<void> {
    const store = new RosterStore((backend.adapter as StateAdapter).transactional as Transactional, this.id);
    const { functions, triggers, workerEvents } = this.#engine;
    this.#store = store;
    for (const changes of [functions.changes, triggers.changes, workerEvents]) changes.add(() => this.#hurry());
    await this.#startRouter(backend.adapter as StateAdapter);
    const first = this.#beat(store);
    this.#beating = first.then(() => this.#keepBeating(store));
    // Of two engines that start together, the later to write then sees the other.
    if (await settlesWithin(first, PATIENCE_MS)) await this.refresh();
  }

  drain(): void {
    this.#router?.drain();
    this.#hurry();
  }

  async finish(): Promise<void> {
    await this.#router?.finish();
  }

  /** Takes this engine off the roster. If the store does not answer, the heartbeat expires instead. Never rejects. */
  leave(): Promise<void> {
    const names = this.#reports.map(({ name }) => name);
    const unlist = (): unknown => this.#store?.removeOwn(names).catch(ignore);
    this.#leaving ??= Promise.all([this.#router?.stop(), Promise.resolve(this.#beating).then(unlist)]).then(ignore);
    this.#hurried.resolve();
    return this.#leaving;
  }

  async #startRouter({ messages }: StateAdapter): Promise<void> {
    const { services } = this.#engine;
    if (!messages || services.find(CALL_ROUTER)) return;
    const router = new Router(this.#engine, messages, { id: this.id, others: () => this.others }, this.broadcasts);
    this.#router = router;
    services.provide(CALL_ROUTER, router);
    this.changes.add(() => router.rosterChanged());
    await router.start();
  }

  #hurry(): void {
    if (this.#roster.members.length > 0) this.#hurried.resolve();
  }

  async #keepBeating(store: RosterStore): Promise<void> {
    while (!this.#leaving) {
      const isHurried = await settlesWithin(this.#hurried.promise, POLL_MS);
      if (isHurried && !this.#leaving) await sleep(GATHER_MS);
      if (this.#leaving) return;
      this.#hurried = deferred();
      await this.#beat(store);
    }
  }

  /** Never rejects. The log gets one line for each spell of failures. */
  async #beat(store: RosterStore): Promise<void> {
    try {
      const now = await this.#roster.look(store);
      // In whole seconds, so that the time that a read takes does not show as a change.
      this.#clockAheadMs = Math.trunc((this.#engine.clock.now() - now) / 1000) * 1000;
      await this.#publishReports(store, now);
      await this.#publishHeartbeat(store, now);
      this.#isFailing = false;
    } catch (error) {
      const message = "Writing this engine's heartbeat failed, and will be tried again. Other engines may not see it";
      if (!this.#isFailing && !this.#leaving) this.#engine.log.warn({ error: messageOf(error) }, message);
      this.#isFailing = true;
    }
  }

  async #publishReports(store: RosterStore, now: number): Promise<void> {
    const { lifecycle, log } = this.#engine;
    const hasReaders = this.#roster.members.length > 0;
    // A store that lacks the heartbeat may have lost the reports too.
    if (!hasReaders || !this.#roster.isListed) for (const report of this.#reports) report.withdraw();
    if (!hasReaders) this.#backends = [];
    if (!hasReaders || lifecycle.phase === "starting") return this.#hurry();
    // Not awaited, so that another backend's outage does not hold up the heartbeat.
    void statusOf(this.#engine).then(({ backends }) => {
      this.#backends = backends;
    });
    const onFailure = logFailure(log, "Describing this engine to the others failed, and will be tried again");
    await Promise.all(this.#reports.map((report) => report.publish(store, now).catch(onFailure)));
  }

  async #publishHeartbeat(store: RosterStore, now: number): Promise<void> {
    const heartbeat: Heartbeat = {
      engine: engineRowOf(this.#engine, this.#backends, this.problem()),
      clockAheadMs: this.#clockAheadMs,
      reports: Object.fromEntries(this.#reports.flatMap(({ name, revision }) => (revision ? [[name, revision]] : []))),
    };
    const text = JSON.stringify(heartbeat);
    const written = this.#written;
    if (this.#roster.isListed && text === written?.text && Math.abs(now - written.at) < RENEWAL_MS) return;
    await store.putHeartbeat(heartbeat, now + LIFETIME_MS);
    this.#written = { text, at: now };
  }

  async #gather<Content>(report: Report<Content>): Promise<Reported<Content>[]> {
    const store = this.#store;
    if (!store) return [];
    const isAwaited = ({ reports, seenAt }: Member): boolean =>
      reports[report.name] === undefined && performance.now() - seenAt < INTRODUCTION_MS;
    let hasAnswered = await this.refresh();
    while (hasAnswered && !this.#leaving && this.#roster.members.some(isAwaited)) {
      await sleep(GATHER_MS);
      hasAnswered = await this.refresh();
    }
    const { members } = this.#roster;
    if (hasAnswered && members.length > 0) {
      await settlesWithin(Promise.all(members.map((member) => report.load(store, member))), PATIENCE_MS);
    }
    return members.map((member) => {
      const { content, isCurrent } = report.copyOf(member);
      const clockAheadMs = member.clockAheadMs - this.#clockAheadMs;
      return { engine: member.engine, report: content, isCurrent: isCurrent && hasAnswered, clockAheadMs };
    });
  }
}

export const deploymentOf: (engine: Engine) => Deployment = sharedService(
  "deployment",
  (engine) => new Deployment(engine),
);
