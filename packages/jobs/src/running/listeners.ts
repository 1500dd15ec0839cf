import { type Engine, EngineError, type JobControl, type Outcome, type StoredJob } from "@iii-ts/core";
import { type ErrorBody, keepTrying, notConfigured, parseJson, toErrorBody } from "@iii-ts/core/protocol";
import { logFailure, sharedService } from "@iii-ts/core/worker";
import { failureOf, type JobHeaders, readableHeadersOf } from "../envelope.ts";
import { errorInKept } from "../kept-result.ts";
import type { Offer } from "./offers.ts";
import { DONE, RELEASED } from "./outcomes.ts";

export type JobEnd = { attempts: number } & ({ result: unknown } | { error: ErrorBody });

/** Hears of the jobs whose header `listener` names it, on any adapter. A method that fails is called again. */
export interface JobListener<Note = unknown> {
  /** Asked before each attempt. A job that is not wanted is dropped. */
  isWanted(note: Note): boolean | Promise<boolean>;
  /** Runs before the job is settled, so at least once. The failure is then the listener's, and leaves no dead letter. */
  onEnd(note: Note, end: JobEnd): Promise<void>;
  /** Runs before a purge, which tells `onEnd` of none of its jobs. `noteOf` gives the note of a job that is in the queue. */
  beforePurge?(queue: string, noteOf: (jobId: string) => Promise<Note | undefined>): Promise<void>;
}

const ELSEWHERE_MS = 1000;

const listenersOf = sharedService("job listeners", () => new Map<string, JobListener>());

/** For a worker's `create`. `name` is the worker's. */
export function listenToJobs<Note>(engine: Engine, name: string, listener: JobListener<Note>): void {
  listenersOf(engine).set(name, listener as JobListener);
}

function endOf(outcome: Outcome, attempts: number): JobEnd | undefined {
  if (outcome.type === "dead") return { error: failureOf({ error: outcome.error, attempts }), attempts };
  if (outcome.type !== "done") return undefined;
  const result = parseJson(outcome.keep?.result ?? "null");
  const error = errorInKept(result);
  return error ? { error, attempts } : { result, attempts };
}

/** Makes one attempt at a job that has a listener. `isHeld` tells whether the job is still this engine's. */
export async function attemptFor(
  engine: Engine,
  { name, note }: NonNullable<JobHeaders["listener"]>,
  number: number,
  attempt: () => Promise<Outcome>,
  isHeld: () => boolean,
  offer: Offer | undefined,
): Promise<Outcome> {
  const listener = listenersOf(engine).get(name);
  if (!listener) {
    const error = JSON.stringify(toErrorBody(new EngineError("UNSUPPORTED", notConfigured(name))));
    return { type: "retry", at: engine.clock.now() + ELSEWHERE_MS, error };
  }
  const insist = async (ask: () => unknown): Promise<{ answer: unknown } | undefined> => {
    let heard: { answer: unknown } | undefined;
    const report = logFailure(engine.log, "A job waits for the backend of its listener", { listener: name });
    await keepTrying(async () => (heard = { answer: await ask() }), isHeld, report);
    return heard;
  };
  // An offer is running already, and is answered without delay.
  const wanted = offer ? { answer: true } : await insist(() => listener.isWanted(note));
  if (!wanted?.answer) return wanted ? DONE : RELEASED;
  const outcome = await attempt();
  const end = endOf(outcome, number);
  if (!end) return outcome;
  if (!(await insist(() => listener.onEnd(note, end)))) return RELEASED;
  return outcome.type === "done" && (outcome.keep?.until ?? 0) > engine.clock.now() ? outcome : DONE;
}

/** Call it before a job is cancelled, so that a crash in between leaves no listener waiting. */
export async function announceCancellation(engine: Engine, job: StoredJob | undefined): Promise<void> {
  const listener = job && job.status !== "done" && job.status !== "dead" && readableHeadersOf(job)?.listener;
  if (!listener) return;
  const error = { code: "JOB_CANCELLED", message: "The job was cancelled." };
  await listenersOf(engine).get(listener.name)?.onEnd(listener.note, { error, attempts: job.attempts });
}

export async function announcePurge(engine: Engine, control: JobControl, queue: string): Promise<void> {
  const noteOf = async (jobId: string): Promise<unknown> =>
    readableHeadersOf((await control.get({ queue }, jobId)) ?? {})?.listener?.note;
  for (const listener of listenersOf(engine).values()) await listener.beforePurge?.(queue, noteOf);
}
