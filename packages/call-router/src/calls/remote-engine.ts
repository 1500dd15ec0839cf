import { EngineError } from "@iii-ts/core";
import { abridge, ChurnMap, fromErrorBody, type JsonText, parseJson, toErrorBody } from "@iii-ts/core/protocol";
import type { Link } from "../links/link.ts";
import type { OutgoingCall, Place } from "./outgoing-call.ts";
import { encodeRecord, type Report } from "./records.ts";

export interface RemoteEngineOwner {
  /** Where calls can go may have changed. */
  onChange(): void;
  /** The workers of these functions lost their engine to a shutdown, and are expected on another. */
  onMoving(functionIds: Iterable<string>): void;
  /** The call certainly did not run. `isUnreachable` says that the engine had stopped answering. */
  onReturned(call: OutgoingCall, isUnreachable: boolean): void;
}

/** Another engine as a place to send calls: the functions that it has, and the calls that it has been sent. */
export class RemoteEngine implements Place {
  readonly link: Link;
  readonly functions: Set<string> = new Set();
  readonly congestedFunctions: Set<string> = new Set();
  isDraining = false;
  hasSaidGoodbye = false;
  /** The number of the last call that it was sent. */
  lastUsed = 0;
  readonly #owner: RemoteEngineOwner;
  readonly #running = new ChurnMap<number, OutgoingCall>();
  /** In the order sent, each with where its record ends in the link's stream. */
  #untaken: { call: OutgoingCall; end: number }[] = [];
  /** The functions that it has given up while calls to them were on their way. */
  #withdrawn = new Set<string>();
  #syncs = { asked: 0, answered: 0 };

  constructor(link: Link, owner: RemoteEngineOwner) {
    this.link = link;
    this.#owner = owner;
    link.isWatched = () => this.load > 0;
  }

  get load(): number {
    return this.#running.size;
  }

  /** Whether calls to the function may still come back, which later ones must not overtake. */
  mayReturn(functionId: string): boolean {
    return this.#withdrawn.size > 0 && this.#withdrawn.has(functionId);
  }

  /** Asks it to confirm that `functions` is current. Numbers rise. */
  sync(number: number): void {
    this.#syncs.asked = number;
    this.link.write(encodeRecord(["sync", number]));
  }

  owesSync(number: number): boolean {
    return this.#syncs.asked >= number && this.#syncs.answered < number;
  }

  send(call: OutgoingCall): void {
    call.place = this;
    this.lastUsed = call.number;
    this.#running.set(call.number, call);
    this.#untaken.push({ call, end: this.link.write(call.record) });
  }

  congestion(): Promise<void> | undefined {
    return this.link.congestion();
  }

  cancel({ number }: OutgoingCall, reason: EngineError): void {
    this.#running.take(number);
    this.link.write(encodeRecord(["cancel", number, abridge(toErrorBody(reason))]));
  }

  accept(report: Report, [value]: JsonText[]): void {
    if (report[0] === "result") this.#acceptResult(report[1], value);
    else if (report[0] === "failed") this.#acceptFailure(report);
    else if (report[0] === "taken") this.#acceptTaken(report[1]);
    else this.#acceptChange(report);
  }

  /** Its link has closed. Gives back the calls that certainly did not run, and fails the others with `message`. */
  close(message: string): void {
    if (this.hasSaidGoodbye) this.#owner.onMoving(this.functions);
    for (const { call, end } of this.#untaken) {
      if (this.hasSaidGoodbye || !this.link.hasSent(end)) this.#giveBack(call.number, !this.hasSaidGoodbye);
    }
    const stopped = new EngineError("invocation_stopped", message, { reason: "OUTCOME_UNKNOWN" });
    for (const call of this.#running.values()) call.reject(stopped, this.hasSaidGoodbye ? "left" : "lost");
  }

  #acceptChange(report: Report): void {
    switch (report[0]) {
      case "refused":
        this.#acceptRefusal(report[1]);
        break;
      case "functions":
        for (const id of report[1]) this.functions.add(id);
        for (const id of report[2]) this.functions.delete(id);
        if (this.isDraining) this.#owner.onMoving(report[2]);
        this.#noteWithdrawn();
        break;
      case "draining":
        this.isDraining = true;
        this.#noteWithdrawn();
        break;
      case "congested":
        this.congestedFunctions[report[2] ? "add" : "delete"](report[1]);
        break;
      case "current":
        this.#syncs.answered = report[1];
        break;
      case "goodbye":
        this.hasSaidGoodbye = true;
    }
    this.#owner.onChange();
  }

  #acceptResult(number: number, value: JsonText | undefined): void {
    const call = this.#running.take(number);
    try {
      call?.resolve(value ? parseJson(value) : undefined);
    } catch (error) {
      call?.reject(error);
    }
  }

  #acceptFailure([, number, body, workerStatus, hasReturned]: Extract<Report, { 0: "failed" }>): void {
    const call = this.#running.take(number);
    const onLostResult = hasReturned && call?.invocation.onLostResult;
    if (onLostResult) call?.resolve(onLostResult(fromErrorBody(body)));
    else call?.reject(fromErrorBody(body), workerStatus);
  }

  #acceptTaken(number: number): void {
    const count = this.#untaken.findIndex(({ call }) => call.number === number) + 1;
    for (const { call } of this.#untaken.splice(0, count)) {
      call.record = "";
      if (call.invocation.isVoid) this.#running.take(call.number)?.resolve(undefined);
    }
    if (this.#withdrawn.size === 0) return;
    this.#noteWithdrawn();
    this.#owner.onChange();
  }

  #acceptRefusal(number: number): void {
    const at = this.#untaken.findIndex(({ call }) => call.number === number);
    if (at >= 0) this.#untaken.splice(at, 1);
    this.#giveBack(number, false);
    if (this.#untaken.length === 0) this.#withdrawn.clear();
  }

  #giveBack(number: number, isUnreachable: boolean): void {
    const call = this.#running.take(number);
    if (call) this.#owner.onReturned(call, isUnreachable);
  }

  #noteWithdrawn(): void {
    const ids = this.#untaken.map(({ call }) => call.invocation.functionId);
    this.#withdrawn = new Set(ids.filter((id) => this.isDraining || !this.functions.has(id)));
  }
}
