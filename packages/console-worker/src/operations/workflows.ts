import { type Engine, z } from "@iii-ts/core";
import {
  describeRunCount,
  describeTarget,
  describeWait,
  type HistoryEntry,
  hasRunEnded,
  isRunEvent,
  type RecordedError,
  RUN_STATUSES,
  type RunAddress,
  type RunStatus,
  type RunSummary,
  type RunView,
  stringifyJson,
  type WorkflowCounts,
} from "@iii-ts/core/protocol";
import { clip, type Excerpt, excerptOf } from "./excerpt.ts";
import { operation } from "./operation.ts";
import { ROOM } from "./room.ts";
import { parseValue } from "./state.ts";

export interface ErrorText {
  /** With its causes, a line each. */
  message: string;
  stack?: string;
  data?: Excerpt;
}

export type RunRow = Omit<RunSummary, "progress" | "error"> & { error?: string };

export interface TimelineRow extends Omit<HistoryEntry, "result" | "error"> {
  /** Stays the same as the run goes on. */
  row: string;
  isRunEvent: boolean;
  /** The job, run or key that it waits for, in words. */
  target?: string;
  result?: Excerpt;
  error?: ErrorText;
}

const PAGE_SIZE = 50;

const address = z.object({ workflow: z.string(), id: z.string() });
const listing = z.object({
  workflow: z.string(),
  status: z.enum(RUN_STATUSES).optional(),
  id_prefix: z.string().optional(),
  cursor: z.string().optional(),
});
const timelineRequest = address.extend({
  /** The position among the entries that match. Without it, the latest are given. */
  from: z.int().min(0).optional(),
  search: z.string().default(""),
  only_errors: z.boolean().default(false),
});

function optionalExcerpt(value: unknown): Excerpt | undefined {
  return value === undefined ? undefined : excerptOf(value, ROOM.details);
}

function chainOf({ name, code, message, cause }: RecordedError): string {
  const tellsCode = code === undefined || message.includes(String(code));
  return `${name}${tellsCode ? "" : ` (${code})`}: ${message}${cause ? `\nCaused by ${chainOf(cause)}` : ""}`;
}

function errorText(error: RecordedError | undefined): ErrorText | undefined {
  if (!error) return undefined;
  const stack = error.stack && clip(error.stack, ROOM.details);
  return { message: clip(chainOf(error), ROOM.details), stack, data: optionalExcerpt(error.data) };
}

function runRow({ progress, error, ...run }: RunSummary): RunRow {
  return { ...run, error: error?.message };
}

function timelineRow([entry, index]: [HistoryEntry, number]): TimelineRow {
  const { kind, name, occurrence, status, ended_at, result, error } = entry;
  return {
    ...entry,
    row: ended_at === undefined ? `${status}:${kind}:${occurrence ?? index}:${name}` : String(index),
    isRunEvent: isRunEvent(entry),
    target: describeTarget(entry),
    result: optionalExcerpt(result),
    error: errorText(error),
  };
}

async function listRuns(
  engine: Engine,
  request: z.output<typeof listing>,
): Promise<{ runs: RunRow[]; cursor?: string }> {
  const page = await engine.call<{ runs: RunSummary[]; cursor?: string }>("workflow::list", {
    ...request,
    limit: PAGE_SIZE,
  });
  return { runs: page.runs.map(runRow), cursor: page.cursor };
}

async function* historyOf(engine: Engine, run: RunAddress): AsyncGenerator<HistoryEntry[]> {
  let cursor: string | undefined;
  do {
    const page: { entries: HistoryEntry[]; cursor?: string } = await engine.call("workflow::history", {
      ...run,
      cursor,
    });
    yield page.entries;
    cursor = page.cursor;
  } while (cursor !== undefined);
}

/** Reads the whole history, so that it can be searched and counted, and keeps one page of it. */
async function timeline(
  engine: Engine,
  { from = Infinity, search, only_errors, ...run }: z.output<typeof timelineRequest>,
): Promise<{ rows: TimelineRow[]; from: number; total: number; pageSize: number }> {
  const matches = ({ name, error, errors }: HistoryEntry): boolean =>
    name.toLowerCase().includes(search.toLowerCase()) && (!only_errors || Boolean(error ?? errors?.length));
  const kept: [HistoryEntry, number][] = [];
  let [index, total] = [0, 0];
  for await (const entries of historyOf(engine, run)) {
    for (const entry of entries) {
      if (matches(entry) && total++ < from + PAGE_SIZE && kept.push([entry, index]) > PAGE_SIZE) kept.shift();
      index++;
    }
  }
  return {
    rows: kept.map(timelineRow),
    from: Math.min(total, from + PAGE_SIZE) - kept.length,
    total,
    pageSize: PAGE_SIZE,
  };
}

export const workflowOperations = {
  workflows: operation(z.object({ workflow: z.string().optional() }), async (engine, request) => {
    const { workflows } = await engine.call<{ workflows: WorkflowCounts[] }>("workflow::count", request);
    return workflows.map(({ workflow, runs }) => ({
      workflow,
      runs: Object.fromEntries(RUN_STATUSES.map((status) => [status, describeRunCount(runs[status])])) as Record<
        RunStatus,
        string
      >,
    }));
  }),
  runs: operation(listing, listRuns),

  /** The runs with this id, and then those whose ids start with it. */
  find_runs: operation(z.object({ id: z.string() }), async (engine, { id }) => {
    const { workflows } = await engine.call<{ workflows: { workflow: string }[] }>("workflow::definitions", {});
    const pages = await Promise.all(workflows.map(({ workflow }) => listRuns(engine, { workflow, id_prefix: id })));
    const runs = pages.flatMap((page) => page.runs).sort((a, b) => Number(b.id === id) - Number(a.id === id));
    return { runs: runs.slice(0, PAGE_SIZE), hasMore: runs.length > PAGE_SIZE || pages.some(({ cursor }) => cursor) };
  }),

  run: operation(address, async (engine, request) => {
    const run = await engine.call<RunView>("workflow::get", request);
    return {
      ...run,
      hasEnded: hasRunEnded(run.status),
      input: optionalExcerpt(run.input),
      progress: optionalExcerpt(run.progress),
      result: optionalExcerpt(run.result),
      error: errorText(run.error),
      waiting_for: run.waiting_for.map((wait) => ({ ...wait, text: describeWait(wait) })),
    };
  }),
  timeline: operation(timelineRequest, timeline),
  whole_run: operation(address, async (engine, request) => {
    const history: HistoryEntry[] = [];
    for await (const entries of historyOf(engine, request)) history.push(...entries);
    return stringifyJson({ ...(await engine.call<RunView>("workflow::get", request)), history });
  }),

  /** `text` is JSON, which the page never parses. */
  signal_run: operation(
    address.extend({ name: z.string(), text: z.string(), idempotency_key: z.string() }),
    async (engine, { text, ...request }) =>
      engine.call<{ duplicate: boolean }>("workflow::signal", {
        ...request,
        data: text.trim() ? parseValue(text) : undefined,
      }),
  ),
  cancel_run: operation(address, (engine, request) => engine.call<{ cancelled: boolean }>("workflow::cancel", request)),
  resume_run: operation(address, (engine, request) => engine.call<{ resumed: boolean }>("workflow::resume", request)),
  /** Gives how many. */
  resume_runs: operation(z.object({ workflow: z.string() }), async (engine, request) => {
    return (await engine.call<{ resumed: number }>("workflow::resume_all", request)).resumed;
  }),
  restart_run: operation(address.extend({ from: z.string().optional() }), (engine, request) =>
    engine.call<unknown>("workflow::restart", request),
  ),
};
