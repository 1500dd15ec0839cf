import { type CallContext, EngineError } from "@iii-ts/core";
import { type RawJson, type RunAddress, rawJson } from "@iii-ts/core/protocol";
import { parseRequest } from "@iii-ts/core/worker";
import { describeRun, runNotFound } from "../records/head.ts";
import type { Homes } from "../records/homes.ts";
import { keys } from "../records/keys.ts";
import { claimRequest, journalRequest, owning } from "./requests.ts";

/** Shorter than a client's own timeout, so that silence means an outage. */
const LISTEN_MS = 25_000;

export function fenced(address: RunAddress): EngineError {
  return new EngineError("FENCED", `The ${describeRun(address)} is no longer this worker's, so nothing was written.`);
}

/** `fields` joined with entries that are not parsed. */
export function withEntries(fields: object, texts: readonly string[]): RawJson {
  return rawJson(`${JSON.stringify(fields).slice(0, -1)},"entries":[${texts.join(",")}]}`);
}

/** Makes a worker the run's owner, and fences off any before it. Gives a `Claim`, or null if the job is stale. */
export async function claim(homes: Homes, payload: unknown): Promise<RawJson | null> {
  const { uid, owner, seen, job, ...address } = parseRequest(claimRequest, payload);
  const home = await homes.find(address.workflow);
  // Most activations have one new entry, which then needs no scan.
  const firstKey = keys.entry(uid, seen);
  const claimed = await home?.changeIfKept(address, [firstKey], (run) => {
    const { head } = run;
    if (head.job !== job) return null;
    if (head.owner !== owner) {
      if (head.owner) head.crashes = (head.crashes ?? 0) + 1;
      head.owner = owner;
      head.commit = head.running = undefined;
    }
    const first = run.read(firstKey);
    const { length, bytes, crashes = 0 } = head;
    return withEntries({ length, bytes, crashes, next: first ? seen + 1 : seen }, first ? [first] : []);
  });
  return claimed?.value ?? null;
}

/** Gives a `JournalPage`, with the journal's `uid` and its end, `to`. Both default to the present ones. */
export async function journal(homes: Homes, payload: unknown): Promise<RawJson> {
  const request = parseRequest(journalRequest, payload);
  const address = { workflow: request.workflow, id: request.id };
  const home = await homes.of(address);
  const head = request.uid === undefined || request.to === undefined ? await home.head(address) : undefined;
  const { uid = head?.uid, to = head?.length } = request;
  if (uid === undefined || to === undefined) throw runNotFound(address);
  const { texts, next } = await home.page(uid, request.from, to);
  return withEntries({ uid, to, next }, texts);
}

/** For an owner whose steps take a while. Tells whether the run has news for it, or is no longer its own. */
export async function listen(homes: Homes, payload: unknown, { caller }: CallContext): Promise<boolean> {
  const { uid: _, owner, seen, ...address } = parseRequest(owning, payload);
  const isOver = (head: { owner?: string; news: number }): boolean => head.owner !== owner || head.news >= seen;
  return (await (await homes.of(address)).watch(address, { isOver, timeoutMs: LISTEN_MS, caller })) !== "timeout";
}
