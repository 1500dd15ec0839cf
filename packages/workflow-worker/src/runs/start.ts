import { type CallContext, type Key, type TraceContext, z } from "@iii-ts/core";
import { LIMITS, type RunAddress, rawJson } from "@iii-ts/core/protocol";
import { inItem, newJobId, optional, parseRequest } from "@iii-ts/core/worker";
import type { Draft, Transact } from "@iii-ts/store";
import { type Head, newUid, type WaitAddress } from "../records/head.ts";
import type { Home } from "../records/home.ts";
import type { Homes } from "../records/homes.ts";
import { RunDraft } from "../records/run-draft.ts";
import { checkSize, startRequest } from "../requests.ts";
import { takeTurn, turnKeys } from "./turns.ts";

export interface Started {
  id: string;
  duplicate: boolean;
}

interface Start {
  address: RunAddress;
  input: unknown;
  key?: string;
  trace?: TraceContext;
  parent?: WaitAddress;
}

const startList = z.object({ start: optional(z.array(startRequest).max(LIMITS.transactionItems)) });

export function blankJournal(): Pick<Head, "uid" | "length" | "bytes" | "steps" | "waits" | "news"> {
  return { uid: newUid(), length: 0, bytes: 0, steps: 0, waits: 0, news: 0 };
}

function keysOf(home: Home, { address, key }: Start): Key[] {
  return home.keysOf(address, turnKeys(address.workflow, key));
}

/** Gives the run that has the id, which is an older one if its `statusBefore` is set. */
function startIn(home: Home, draft: Draft, { address, input, key, trace, parent }: Start): RunDraft {
  const existing = home.runIn(draft, address);
  if (existing) return existing;
  const now = Math.floor(draft.now);
  const head: Head = { status: "waiting", revision: 0, createdAt: now, updatedAt: now, key, parent, ...blankJournal() };
  if (trace?.traceparent ?? trace?.baggage) head.trace = trace;
  const run = new RunDraft(home, draft, address, home.headKeyOf(address), head);
  takeTurn(run);
  run.tell({ type: "start", input });
  run.save();
  return run;
}

export async function startRun(home: Home, start: Start): Promise<RunDraft> {
  const { value: run } = await home.store.submit({
    keys: keysOf(home, start),
    apply: (draft) => startIn(home, draft, start),
  });
  home.announce(run);
  return run;
}

function receiptOf({ address, statusBefore }: RunDraft): Started {
  return { id: address.id, duplicate: statusBefore !== undefined };
}

function checkStart(request: z.output<typeof startRequest>, trace: TraceContext): Start {
  const { workflow, id = newJobId(), input, key } = request;
  checkSize("a run's input", input);
  return { address: { workflow, id }, input, key, trace };
}

export function start(homes: Homes, payload: unknown, context: CallContext): Promise<Started> {
  const request = parseRequest(startRequest, payload);
  const checked = checkStart(request, context.trace);
  return context.inOrder("state-write", async () =>
    receiptOf(await startRun(await homes.settle(request.workflow, request.tag), checked)),
  );
}

/** A request of `state::transaction` with a list `start` beside its other lists. */
export class StartingTransaction {
  /** The rest of the request. */
  readonly request: unknown;
  readonly starts: { home: Home; start: Start }[] = [];
  #runs: RunDraft[] = [];

  private constructor(request: unknown) {
    this.request = request;
  }

  static async of(homes: Homes, payload: unknown, trace: TraceContext): Promise<StartingTransaction> {
    const { start: items, ...request } = Object(payload);
    const transaction = new StartingTransaction(request);
    const { start: list = [] } = parseRequest(startList, { start: items });
    for (const [index, item] of list.entries()) {
      const start = inItem(`start.${index}`, () => checkStart(item, trace));
      transaction.starts.push({ home: await homes.settle(item.workflow, item.tag), start });
    }
    return transaction;
  }

  get keys(): Key[] {
    return this.starts.flatMap(({ home, start }) => keysOf(home, start));
  }

  apply(draft: Draft, transact: Transact): void {
    this.#runs = transact().replayed ? [] : this.starts.map(({ home, start }) => startIn(home, draft, start));
  }

  /** Call it once the transaction is durable. */
  announce(): Started[] {
    for (const [index, run] of this.#runs.entries()) this.starts[index]?.home.announce(run);
    return this.#runs.map(receiptOf);
  }
}

export async function transaction(homes: Homes, payload: unknown, context: CallContext): Promise<unknown> {
  const starting = await StartingTransaction.of(homes, payload, context.trace);
  const { store } = starting.starts[0]?.home ?? homes;
  const { reply } = await store.submitWith(starting.request, context, {
    keys: starting.keys,
    apply: (draft, transact) => starting.apply(draft, transact),
  });
  return rawJson(`${reply.slice(0, -1)},"started":${JSON.stringify(starting.announce())}}`);
}
