import { setTimeout as sleep } from "node:timers/promises";
import type { Engine } from "@iii-ts/core";
import type { Messages } from "@iii-ts/core/adapter";
import { type CallRouter, logFailure, type Peer } from "@iii-ts/core/worker";
import { Broadcasts } from "./broadcasts.ts";
import { Dispatcher } from "./calls/dispatcher.ts";
import { IncomingCalls } from "./calls/incoming-calls.ts";
import { OutgoingCall } from "./calls/outgoing-call.ts";
import { decodeRecord } from "./calls/records.ts";
import { RemoteEngine } from "./calls/remote-engine.ts";
import type { Link, LinkListener } from "./links/link.ts";
import { Links, type Roster } from "./links/links.ts";

const IDLE_CHECK_MS = 5;

/** Carries calls between the engines that share a backend. Its owner provides it as `CALL_ROUTER`. */
export class Router implements CallRouter {
  readonly #engine: Engine;
  readonly #links: Links;
  readonly #dispatcher: Dispatcher;
  readonly #broadcasts: Broadcasts;
  readonly #incoming = new Set<IncomingCalls>();
  readonly #stopWatching: () => void;
  /** The functions that the other engines have been told of. */
  #announced: ReadonlySet<string> = new Set();
  #isFinishing = false;

  constructor(engine: Engine, messages: Messages, roster: Roster, broadcasts: Broadcasts = new Broadcasts()) {
    this.#broadcasts = broadcasts;
    this.#engine = engine;
    this.#dispatcher = new Dispatcher(engine);
    this.#links = new Links(messages, roster, engine.log, (link) => this.#attach(link));
    this.#stopWatching = engine.functions.changes.add(() => {
      if (this.#dispatcher.engines.size > 0) this.#announce();
      this.#dispatcher.line.reviewSoon();
    });
  }

  /** Why calls do not reach some engine of the deployment, if they do not. */
  get problem(): string | undefined {
    return this.#links.problem;
  }

  get isBusy(): boolean {
    const hasResultsToSend = ({ link }: RemoteEngine): boolean => link.isFresh && link.backlog > 0;
    return this.#dispatcher.load > 0 || [...this.#dispatcher.engines].some(hasResultsToSend);
  }

  peerFor(functionId: string, caller?: Peer): Peer | undefined {
    const dispatcher = this.#dispatcher;
    const mayReach = caller ? dispatcher.engines.size > 0 : dispatcher.reaches(functionId);
    return mayReach ? new OutgoingCall(dispatcher) : undefined;
  }

  /** Never rejects. If the backend blocks messages, the log and `problem` say so. */
  async start(): Promise<void> {
    await this.#links.open();
    this.#links.review();
  }

  rosterChanged(): void {
    this.#links.review();
  }

  /** Has the other engines send their calls elsewhere. */
  drain(): void {
    this.#links.isHurried = true;
    for (const incoming of this.#incoming) incoming.report(["draining"]);
  }

  /** Takes no more calls, and resolves once those in either direction have ended. */
  async finish(): Promise<void> {
    this.#isFinishing = true;
    this.#announce();
    for (const incoming of this.#incoming) incoming.refusesAll = true;
    const isBusy = (): boolean => this.isBusy || [...this.#incoming].some((incoming) => incoming.isBusy);
    while (this.#engine.lifecycle.phase === "draining" && isBusy()) await sleep(IDLE_CHECK_MS);
  }

  async stop(): Promise<void> {
    this.#stopWatching();
    for (const incoming of this.#incoming) incoming.sayGoodbye();
    await this.#links.close();
    this.#dispatcher.line.review();
  }

  /** Functions that run in an engine's own process serve that engine alone. */
  #announce(): void {
    const { functions, local, lifecycle } = this.#engine;
    const before = this.#announced;
    const now = new Set([...(this.#isFinishing ? [] : functions.available)].filter((id) => !local.handlers.has(id)));
    const [added, removed] = [[...now].filter((id) => !before.has(id)), [...before].filter((id) => !now.has(id))];
    this.#announced = now;
    if (added.length + removed.length === 0) return;
    if (lifecycle.phase === "draining") this.#dispatcher.onMoving(removed);
    for (const incoming of this.#incoming) incoming.report(["functions", added, removed]);
  }

  #attach(link: Link): LinkListener {
    const { functions, lifecycle, log } = this.#engine;
    const dispatcher = this.#dispatcher;
    const remote = new RemoteEngine(link, dispatcher);
    const incoming = new IncomingCalls(this.#engine, link);
    this.#broadcasts.attach(link);
    this.#announce();
    incoming.refusesAll = this.#isFinishing;
    dispatcher.engines.add(remote);
    this.#incoming.add(incoming);
    if (lifecycle.isShuttingDown) incoming.report(["draining"]);
    incoming.report(["functions", [...this.#announced], []]);
    const accept = (record: string): void => {
      const [head, values] = decodeRecord(record);
      if (this.#broadcasts.accept(link, head, values) || incoming.accept(head, values)) return;
      remote.accept(head, values);
      if (head[0] === "functions" || head[0] === "draining") functions.changed();
      if (head[0] === "goodbye") this.#links.release(link);
    };
    return {
      onRecord: (record) => {
        try {
          accept(record);
        } catch (error) {
          logFailure(log, "A message from another engine could not be read", { engine_id: link.engineId })(error);
          this.#links.reset(link);
        }
      },
      onFresh: () => dispatcher.line.reviewSoon(),
      onClosed: () => {
        dispatcher.engines.delete(remote);
        this.#incoming.delete(incoming);
        this.#broadcasts.detach(link, remote.hasSaidGoodbye);
        const [who, what] = lifecycle.phase === "stopped" ? ["This", "shut down"] : ["The worker's", "went away"];
        remote.close(`${who} engine ${what} during the call, which may have had effects.`);
        functions.changed();
      },
    };
  }
}
