import {
  describeTarget,
  describeWait,
  type HistoryEntry,
  isRunEvent,
  type RecordedError,
  type RunAddress,
  type RunView,
  stringifyJson,
  type Waiting,
} from "@iii-ts/protocol";
import { commandLine } from "../client/command-line.ts";
import type { Call } from "../client/with-engine.ts";
import { limitOf } from "../terminal/list.ts";
import { note, print } from "../terminal/output.ts";
import { type Column, Table } from "../terminal/table.ts";
import { counted, json } from "../terminal/text.ts";
import { age, span, took } from "../terminal/time.ts";
import { describeRun, type RunOptions, withRun } from "./runs.ts";

type Fact = [label: string, text: string | false | undefined];

const MOST_WAITS = 10;

function describeError({ name, message, cause }: RecordedError): string {
  return `${name}: ${message}${cause ? `, caused by ${describeError(cause)}` : ""}`;
}

function outcomeOf(entry: HistoryEntry): string | undefined {
  const { error, errors, result } = entry;
  const lastFailure = errors?.at(-1);
  const parts = [
    error ? describeError(error) : result !== undefined && stringifyJson(result),
    !error && lastFailure && `(after ${describeError(lastFailure)})`,
    describeTarget(entry)?.replace(/.+/s, "($&)"),
  ];
  return parts.filter(Boolean).join(" ") || undefined;
}

const TIMELINE: Column<HistoryEntry>[] = [
  { title: "STARTED", cell: ({ started_at }) => new Date(started_at).toISOString() },
  { title: "KIND", cell: ({ kind }) => kind },
  {
    title: "NAME",
    cell: ({ kind, name, occurrence = 1 }) =>
      isRunEvent({ kind }) ? undefined : name + (occurrence > 1 ? ` #${occurrence}` : ""),
  },
  { title: "STATUS", cell: ({ status }) => status.replace("_", " ") },
  {
    title: "TOOK",
    cell: ({ occurrence, started_at, ended_at }) => (occurrence && ended_at ? took(ended_at - started_at) : undefined),
    align: "right",
  },
  { title: "TRIES", cell: ({ attempts }) => attempts, align: "right" },
  { title: "OUTCOME", cell: outcomeOf, shrinks: true },
];

function waitFact(wait: Waiting): Fact {
  const { kind, since, until } = wait;
  const verb = kind === "signal" || kind === "state" ? "times out" : "due";
  const end = until === undefined ? "" : `, ${verb} in ${span(until - Date.now())}`;
  return ["Waits for", `${describeWait(wait)} (for ${age(since)}${end})`];
}

/** The command that most likely comes next. */
function nextFor({ workflow, id, status, waiting_for }: RunView, options: RunOptions): Fact {
  const command = (verb: string, ...more: string[]): string =>
    commandLine(options, `workflow ${verb}`, [id, ...more], ["--workflow", workflow]);
  if (status === "paused") return ["After a fix", command("resume")];
  const awaited = waiting_for.find(({ kind }) => kind === "signal");
  return ["To signal", awaited && command("signal", awaited.name, "DATA")];
}

function describe(run: RunView, options: RunOptions): string[] {
  const { status, error, waiting_for, parent } = run;
  const value = (given: unknown): string | false => given !== undefined && stringifyJson(given);
  const time = (at: number | undefined): string | false =>
    at !== undefined && `${new Date(at).toISOString()} (${age(at)} ago)`;
  const facts: Fact[] = [
    ["Started", time(run.created_at)],
    ["Ended", time(run.ended_at)],
    ["Key", value(run.key)],
    ["Parent", parent && describeRun(parent)],
    ["Input", value(run.input)],
    ["Progress", value(run.progress)],
    ["Result", value(run.result)],
    ...run.running.map(({ kind, name, since }): Fact => ["Running", `the ${kind} ${json(name)} (for ${age(since)})`]),
    ...waiting_for.slice(0, MOST_WAITS).map(waitFact),
    ["Waits for", waiting_for.length > MOST_WAITS && "more, which the timeline lists"],
  ];
  const table = new Table<Fact>([
    { title: "", cell: ([label]) => `  ${label}` },
    { title: "", cell: ([, text]) => text || "", shrinks: true },
  ]);
  const [purpose, command] = nextFor(run, options);
  const frames = status === "paused" ? (error?.stack?.split("\n").filter((line) => /^\s+at /.test(line)) ?? []) : [];
  return [
    `The ${describeRun(run)} ${status === "failed" ? "has" : "is"} ${status}${run.cancelling ? ", and being cancelled" : ""}.`,
    ...table.lines(facts.filter(([, text]) => text)).slice(1),
    ...(error ? ["", describeError(error), ...frames.slice(0, 3)] : []),
    ...(command ? ["", `${purpose}: ${command}`] : []),
  ];
}

/** Keeps only the latest `limit` entries, which tell where the run stands. */
async function historyOf(call: Call, address: RunAddress, limit: number): Promise<[HistoryEntry[], total: number]> {
  let kept: HistoryEntry[] = [];
  let total = 0;
  let cursor: string | undefined;
  do {
    const page: { entries: HistoryEntry[]; cursor?: string } = await call("workflow::history", { ...address, cursor });
    kept = kept.concat(page.entries).slice(-limit);
    total += page.entries.length;
    cursor = page.cursor;
  } while (cursor !== undefined);
  return [kept, total];
}

export function show(id: string, options: RunOptions): Promise<void> {
  return withRun(id, options, async (call, address, run) => {
    const [history, total] = await historyOf(call, address, limitOf(options));
    if (options.json) return void (await print([json({ ...run, history })]));
    await print([...describe(run, options), "", ...new Table(TIMELINE).lines(history)]);
    if (history.length < total)
      note(`Left out: ${counted(total - history.length, "earlier row")}. For them, add: --limit all`);
  });
}
