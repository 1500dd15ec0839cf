import { type Engine, EngineError } from "@iii-ts/core";
import {
  abridge,
  ChurnMap,
  fromErrorBody,
  type JsonText,
  MIB,
  parseJson,
  rawJson,
  toErrorBody,
} from "@iii-ts/core/protocol";
import { invokeOn, logVoidFailure, type Peer, type RunningCall } from "@iii-ts/core/worker";
import type { Link } from "../links/link.ts";
import { encodeRecord, type Report, type Request } from "./records.ts";

/** Past this backlog, large results are dropped, as they are for a worker that does not read its replies. */
const FAR_BEHIND_LENGTH = 128 * MIB;
const SMALL_RESULT_LENGTH = 4096;

class LostResult extends Error {}

function onLostResult(cause: unknown): LostResult {
  return new LostResult("The result was lost.", { cause });
}

/** The calls that one other engine sends here. They go only to this engine's connected workers, never onward. */
export class IncomingCalls {
  /** Set at the end of a shutdown. */
  refusesAll = false;
  readonly #engine: Engine;
  readonly #link: Link;
  readonly #running = new ChurnMap<number, { executor: Peer; cancel: RunningCall["cancel"] }>();
  readonly #congestedFunctions = new Set<string>();
  /** The last call that went to a worker, until the other engine has been told. */
  #taken: { id: number; isUrgent: boolean } | undefined;
  #isOver = false;

  constructor(engine: Engine, link: Link) {
    this.#engine = engine;
    this.#link = link;
  }

  get isBusy(): boolean {
    return this.#running.size > 0;
  }

  /** Tells whether the record was a request. */
  accept(request: Request | Report, values: JsonText[]): request is Request {
    if (request[0] === "call") this.#start(request, values);
    else if (request[0] === "cancel") this.#running.take(request[1])?.cancel(fromErrorBody(request[2]));
    else if (request[0] === "sync") this.report(["current", request[1]]);
    else return false;
    return true;
  }

  report(report: Report): void {
    if (!this.#isOver) this.#link.write(encodeRecord(report));
  }

  /** Starts no call from now on, so that the other engine may send the rest elsewhere. */
  sayGoodbye(): void {
    this.refusesAll = true;
    this.#reportTaken();
    this.report(["goodbye"]);
    this.#isOver = true;
  }

  #start([, id, functionId, isVoid, trace]: Extract<Request, { 0: "call" }>, [payload, metadata]: JsonText[]): void {
    const { functions, local, lifecycle } = this.#engine;
    const executor = functions.choose(functionId);
    if (!executor || executor === local || this.refusesAll) {
      this.#reportTaken();
      this.report(["refused", id]);
      return;
    }
    const context = local.context(trace, metadata ? parseJson(metadata) : undefined);
    const data = payload ? rawJson(payload) : undefined;
    const { result, cancel } = invokeOn(executor, { functionId, payload: data, context, onLostResult });
    if (!this.#taken) queueMicrotask(() => this.#reportTaken());
    this.#taken = { id, isUrgent: isVoid || lifecycle.isShuttingDown || this.#taken?.isUrgent === true };
    this.#watchCongestion(functionId, executor);
    if (isVoid) {
      result.catch((error: unknown) => logVoidFailure(this.#engine, functionId, error));
      return;
    }
    this.#running.set(id, { executor, cancel });
    result.then(
      (value) => (value instanceof LostResult ? this.#fail(id, value.cause, true) : this.#succeed(id, value)),
      (error: unknown) => this.#fail(id, error, false),
    );
  }

  /** Most calls end before this has to leave, and then it shares a message with their results. */
  #reportTaken(): void {
    if (this.#taken) this.#link.write(encodeRecord(["taken", this.#taken.id]), this.#taken.isUrgent);
    this.#taken = undefined;
  }

  #succeed(id: number, value: unknown): void {
    const record = encodeRecord(["result", id], value);
    if (record.length > SMALL_RESULT_LENGTH && this.#link.backlog > FAR_BEHIND_LENGTH) {
      const message = `The call succeeded, but over ${FAR_BEHIND_LENGTH} bytes are waiting to cross between the two engines. Send fewer large calls at once.`;
      this.#fail(id, new EngineError("REPLY_DROPPED", message), true);
    } else if (this.#running.take(id) && !this.#isOver) this.#link.write(record);
  }

  #fail(id: number, error: unknown, hasReturned: boolean): void {
    const call = this.#running.take(id);
    if (call) this.report(["failed", id, abridge(toErrorBody(error)), call.executor.status, hasReturned]);
  }

  /** Has the callers wait, since pausing the whole link would hold up every other function. */
  #watchCongestion(functionId: string, executor: Peer): void {
    const congestion = executor.congestion();
    if (!congestion || this.#congestedFunctions.has(functionId)) return;
    this.#congestedFunctions.add(functionId);
    this.report(["congested", functionId, true]);
    void congestion.then(() => {
      this.#congestedFunctions.delete(functionId);
      this.report(["congested", functionId, false]);
    });
  }
}
