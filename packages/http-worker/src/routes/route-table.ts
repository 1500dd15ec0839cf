import { setTimeout as sleep } from "node:timers/promises";
import { type Engine, EngineError, type Trigger } from "@iii-ts/core";
import { Listeners, peerElsewhere } from "@iii-ts/core/worker";
import { type Deployment, deploymentOf, type Reported } from "@iii-ts/deployment";
import { PathTree } from "./path-tree.ts";
import { patternOf } from "./pattern.ts";
import { isWorkflow, type Route, storesRequests } from "./route.ts";

const REPORT = "http-routes";
/** How long a route's worker is expected, after a worker has come or gone or the engine has started. */
const RETURN_MS = 5000;
const LOOK_MS = 50;

export interface KnownRoute {
  route: Route;
  /** Whether a worker of some engine has the trigger now. */
  isHeld: boolean;
  /** The trigger, if that worker is this engine's. */
  trigger?: Trigger;
}

export interface Match extends KnownRoute {
  params: Record<string, string>;
}

interface View {
  byKey: Map<string, KnownRoute>;
  byMethod: Map<string, PathTree<{ known: KnownRoute; names: string[] }>>;
}

/** The routes of the whole deployment: those that workers hold here or on other engines, and those that are only stored. */
export class RouteTable {
  /** Fires when another engine's routes may have changed. */
  readonly changesElsewhere = new Listeners();
  readonly #engine: Engine;
  readonly #deployment: Deployment;
  readonly #reports: () => Promise<Reported<Route[]>[]>;
  readonly #own = new Map<Trigger, Route>();
  #elsewhere: Route[] = [];
  #stored: Route[] = [];
  #view: View | undefined;
  #report: Route[] | undefined;
  #unsettledUntil = 0;
  #looking: Promise<void> | undefined;
  #pause: Promise<void> | undefined;

  constructor(engine: Engine) {
    this.#engine = engine;
    this.#deployment = deploymentOf(engine);
    this.#reports = this.#deployment.share(REPORT, () => (this.#report ??= this.#held().map(([, route]) => route)));
    this.#deployment.watch(REPORT, () => this.changesElsewhere.emit());
    engine.functions.changes.add(() => {
      // A workflow may be registered after its trigger.
      for (const route of this.#own.values()) route.workflow ||= isWorkflow(engine, route.function_id);
      this.expectWorkers();
    });
  }

  /** For each key, the route that is in force. */
  get known(): ReadonlyMap<string, KnownRoute> {
    return this.#currentView().byKey;
  }

  /** Another worker may rename a parameter, as a new version does in a rolling deploy. */
  hold(trigger: Trigger, route: Route): void {
    const namesOf = ({ path }: Route): string => patternOf(path).names.join("/");
    for (const [{ owner }, other] of this.#own) {
      if (other.key !== route.key || owner !== trigger.owner || namesOf(other) === namesOf(route)) continue;
      throw new EngineError(
        "ROUTE_CONFLICT",
        `${route.method} ${JSON.stringify(route.path)} is in conflict with ${JSON.stringify(other.path)}, which matches the same requests. Remove one.`,
      );
    }
    this.#own.set(trigger, route);
    this.expectWorkers();
  }

  release(trigger: Trigger): Route | undefined {
    const route = this.#own.get(trigger);
    this.#own.delete(trigger);
    this.expectWorkers();
    return route;
  }

  setStored(routes: Route[]): void {
    this.#stored = routes;
    this.#view = undefined;
  }

  /** Workers have come, gone or begun to leave, so others may be about to. */
  expectWorkers(): void {
    this.#view = undefined;
    this.#report = undefined;
    this.#unsettledUntil = this.#engine.clock.now() + RETURN_MS;
  }

  /** Reads what the other engines hold. Never rejects. */
  look(): Promise<void> {
    this.#looking ??= this.#reports().then((reports) => {
      const routes = reports.flatMap(({ report }) => report ?? []);
      const isSame = routes.length === this.#elsewhere.length && routes.every((each, i) => each === this.#elsewhere[i]);
      this.#looking = undefined;
      this.#elsewhere = routes;
      if (!isSame) this.#view = undefined;
    });
    return this.#looking;
  }

  /** A HEAD request with no route of its own goes to the GET route. */
  match(method: string, path: string): Match | undefined {
    const values: string[] = [];
    const found = this.#currentView().byMethod.get(method)?.find(path.split("/"), values, 1);
    if (!found) return method === "HEAD" ? this.match("GET", path) : undefined;
    const params: Record<string, string> = {};
    for (const [index, name] of found.names.entries()) params[name] = values[index] as string;
    const { route, isHeld } = found.known;
    return { route, isHeld, params };
  }

  canServe({ route, isHeld }: KnownRoute): boolean {
    return storesRequests(route) || (isHeld && this.hasWorker(route.function_id));
  }

  hasWorker(functionId: string): boolean {
    return this.#engine.functions.available.has(functionId) || peerElsewhere(this.#engine, functionId) !== undefined;
  }

  /** For a request that `match` could not serve: asks the other engines, and waits for a worker that is expected. */
  async matchPatiently(method: string, path: string): Promise<Match | undefined> {
    if (this.#deployment.others.length > 0) await this.look();
    await this.#waitWhile(() => {
      const match = this.match(method, path);
      return match !== undefined && !this.canServe(match);
    });
    return this.match(method, path);
  }

  awaitWorker(functionId: string): Promise<void> {
    return this.#waitWhile(() => !this.hasWorker(functionId));
  }

  /** Waits only for as long as workers are expected. */
  async #waitWhile(isMissing: () => boolean): Promise<void> {
    const { clock, lifecycle } = this.#engine;
    const deadline = clock.now() + RETURN_MS;
    while (isMissing() && clock.now() < Math.min(deadline, this.#unsettledUntil) && lifecycle.phase !== "stopped") {
      this.#pause ??= sleep(LOOK_MS).then(() => {
        this.#pause = undefined;
        return this.look();
      });
      await this.#pause;
    }
  }

  #held(): [Trigger, Route][] {
    return [...this.#own].filter(([{ owner }]) => owner.status === "live");
  }

  #currentView(): View {
    if (this.#view) return this.#view;
    const held = [
      ...this.#elsewhere.map((route) => ({ route, isHeld: true })),
      ...this.#held().map(([trigger, route]) => ({ route, isHeld: true, trigger })),
    ].sort((a, b) => a.route.registeredAt - b.route.registeredAt);
    const away = [...this.#own.values(), ...this.#stored].map((route) => ({ route, isHeld: false }));
    const view: View = {
      byKey: new Map([...away, ...held].map((known) => [known.route.key, known])),
      byMethod: new Map(),
    };
    for (const known of view.byKey.values()) {
      const { steps, names } = patternOf(known.route.path);
      const tree = view.byMethod.get(known.route.method) ?? new PathTree();
      view.byMethod.set(known.route.method, tree);
      tree.set(steps, { known, names });
    }
    this.#view = view;
    return view;
  }
}
