import type { Verdict } from "@iii-ts/jobs";
import type { EngineCommandOptions } from "../client/command-options.ts";
import { withEngine } from "../client/with-engine.ts";
import { Failure } from "../failure.ts";
import { printList } from "../terminal/list.ts";
import { print } from "../terminal/output.ts";
import type { Column } from "../terminal/table.ts";
import { json } from "../terminal/text.ts";
import { age } from "../terminal/time.ts";
import { type Diagnosed, describeProblems, diagnose } from "./diagnosis.ts";
import { COUNTS, type Count, overviewOf, total } from "./inboxes.ts";

const KIND: Column<Diagnosed> = { title: "KIND", cell: ({ kind }) => kind };
const STATE: Column<Diagnosed> = {
  title: "STATE",
  cell: ({ state, faults }) =>
    [...new Set(faults.map(({ label }) => label.toLowerCase()))].join(", ") ||
    (state === "served" || state === "idle" ? "ok" : state),
};

function countColumn(count: Count): Column<Diagnosed> {
  return { title: count.toUpperCase(), cell: (inbox) => inbox[count], align: "right" };
}

function nameOf({ kind, name, function_id, aside_of }: Diagnosed): string {
  return (kind === "topic" ? `${name} → ${function_id}` : name) + (aside_of ? " (aside)" : "");
}

function sourceOf({ kind, name, aside_of, filter = {} }: Diagnosed): string {
  const terms = Object.entries(filter).map(
    ([key, value]) => `${key}=${typeof value === "string" ? value : json(value)}`,
  );
  const source = kind === "topic" ? name : terms.join(" ") || "any";
  return aside_of ? `aside: ${source}` : source;
}

function diagnosed(options: EngineCommandOptions): Promise<{ inboxes: Diagnosed[]; verdict: Verdict }> {
  return withEngine(options, async (call) => {
    const { inboxes, verdict } = await overviewOf(call);
    return { inboxes: await diagnose(call, inboxes, options), verdict };
  });
}

/** A list that lacks the inboxes of a backend must not pass for whole. */
function failIfIncomplete({ blind_spots }: Verdict): void {
  const outage = blind_spots.find(({ code }) => code === "unreachable");
  if (outage) throw new Failure(`The list is incomplete. ${outage.summary}`, "notReady");
}

export async function listQueues(options: EngineCommandOptions): Promise<void> {
  const { inboxes, verdict } = await diagnosed(options);
  const columns: Column<Diagnosed>[] = [
    { title: "NAME", cell: nameOf },
    KIND,
    ...COUNTS.map(countColumn),
    { title: "OLDEST", cell: ({ oldest_at }) => age(oldest_at), align: "right" },
    STATE,
  ];
  const empty = "There are no queues. One exists from its first job.";
  await printList({ ...options, limit: Infinity }, { columns, empty, pages: [inboxes] });
  if (!options.json) await print(describeProblems(inboxes, verdict));
  failIfIncomplete(verdict);
}

export async function listBindings(options: EngineCommandOptions): Promise<void> {
  const { inboxes, verdict } = await diagnosed(options);
  const bindings = inboxes.filter(({ binding_id }) => binding_id);
  const columns: Column<Diagnosed>[] = [
    { title: "ID", cell: ({ binding_id }) => binding_id },
    KIND,
    { title: "LISTENS TO", cell: sourceOf, shrinks: true },
    { title: "FUNCTION", cell: ({ function_id }) => function_id },
    {
      title: "BACKLOG",
      cell: (inbox) => (inbox.waiting === undefined ? undefined : total([inbox], "waiting", "delayed", "running")),
      align: "right",
    },
    countColumn("dead"),
    STATE,
  ];
  const empty = "There are no bindings. A worker makes one by registering a state, cron or durable:subscriber trigger.";
  await printList({ ...options, limit: Infinity }, { columns, empty, pages: [bindings] });
  failIfIncomplete(verdict);
}
