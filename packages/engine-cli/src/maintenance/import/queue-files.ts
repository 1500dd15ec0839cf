import { type MovedJob, z } from "@iii-ts/core";
import { parseFrame } from "@iii-ts/core/worker";
import { encodeHeaders } from "@iii-ts/jobs";
import { checkName } from "@iii-ts/protocol";
import { IndexFile, withIndexFile } from "../../iii-data/index-file.ts";
import { JsonBytes } from "../../iii-data/json-bytes.ts";
import { JOB_INDEX, QUEUE_LISTS, type Source } from "../../iii-data/sources.ts";
import type { Findings } from "./findings.ts";

const text = z.string().nullish();
const time = z.int().min(0);
const storedJob = z.object({
  id: z.string(),
  attempts_made: z.int().min(0),
  created_at: time,
  process_at: time.nullish(),
  function_id: text,
  message_id: text,
  traceparent: text,
  baggage: text,
});
const deadLetter = z.object({ job: z.object({ id: z.string() }), error: z.string(), failed_at: time });
const LIST_NAME = /^queue:(.*):(waiting|active|dlq|delayed)$/s;

/** What iii's files say of one queue. */
export interface StoredQueue {
  /** The path of each job's file, by iii's id. */
  files: Map<string, string>;
  /** In the order in which they would have run, with the time of each that is delayed. */
  active: string[];
  delayed: [id: string, runAt: number][];
  waiting: string[];
  /** Oldest first. */
  dlq: JsonBytes[];
}

function stringsIn(list: JsonBytes): string[] {
  return Array.from(list.items(), (item) => item.string);
}

/** Gives each queue by iii's name for it. Only ids are held in memory, and payloads stay in their files. */
export async function* queuesIn(source: Source, findings: Findings): AsyncGenerator<[string, StoredQueue]> {
  const queues = new Map<string, StoredQueue>();
  const queueNamed = (name: string): StoredQueue => {
    if (!queues.has(name)) queues.set(name, { files: new Map(), active: [], delayed: [], waiting: [], dlq: [] });
    return queues.get(name) as StoredQueue;
  };
  const listFiles: IndexFile[] = [];
  const readLists = (path: string, hasDelays: boolean): void => {
    const file = new IndexFile(path);
    listFiles.push(file);
    for (const [listName, list] of file.json.members()) {
      const [, name, kind] = LIST_NAME.exec(listName) ?? [];
      if (name === undefined || hasDelays !== (kind === "delayed")) {
        findings.leaveOut(path, `The list ${JSON.stringify(listName)} is of an unknown kind.`);
      } else if (kind === "dlq") queueNamed(name).dlq = [...list.items()].reverse();
      else if (kind === "waiting") queueNamed(name).waiting = stringsIn(list).reverse();
      else if (kind === "active") queueNamed(name).active = stringsIn(list);
      else {
        queueNamed(name).delayed = [...list.members()]
          .flatMap(([due, ids]) => stringsIn(ids).map((id): [string, number] => [id, time.parse(Number(due))]))
          .sort(([, left], [, right]) => left - right);
      }
    }
  };
  try {
    for await (const { name, origin } of source.indexes()) {
      const [, queue, id = ""] = JOB_INDEX.exec(name) ?? [];
      if (queue !== undefined) queueNamed(queue).files.set(id, origin);
      else
        findings.attempt(
          () => origin,
          () => readLists(origin, name !== QUEUE_LISTS),
        );
    }
    yield* [...queues].sort(([left], [right]) => (left < right ? -1 : 1));
  } finally {
    for (const file of listFiles) file.close();
  }
}

/** A named queue's job goes by the receipt that its producer got. */
function jobOf(json: JsonBytes, findings: Findings): MovedJob {
  const job = parseFrame(storedJob, JSON.parse(json.text));
  const [id, body, functionId] = [job.message_id ?? job.id, json.member("data").text, job.function_id ?? undefined];
  checkName("job id", id);
  checkName("function id", functionId ?? "");
  findings.checkText(body);
  const headers = encodeHeaders({ traceparent: job.traceparent ?? undefined, baggage: job.baggage ?? undefined });
  const history = { enqueuedAt: job.created_at, attempts: job.attempts_made, interruptions: 0 };
  return { id, body, headers, functionId, status: "pending", runAt: job.process_at ?? undefined, ...history };
}

/** Dead jobs by time of death, then the others in the order in which they will run. */
export function* jobsOf(name: string, queue: StoredQueue, findings: Findings): Generator<MovedJob> {
  const seen = new Set<string>();
  const attempt = (what: string, read: () => MovedJob): MovedJob[] => [findings.attempt(() => what, read) ?? []].flat();
  const inFile = (path: string): MovedJob[] =>
    attempt(path, () => withIndexFile(path, (file) => jobOf(file.json.member(""), findings)));
  const listed = (id: string, changes: Partial<MovedJob>): MovedJob[] => {
    if (seen.has(id)) return [];
    seen.add(id);
    const path = queue.files.get(id);
    if (!path) findings.count("Jobs that iii had listed but not saved, and that are lost");
    return path ? inFile(path).map((job) => ({ ...job, ...changes })) : [];
  };

  for (const item of queue.dlq) {
    yield* attempt(`A dead letter of ${JSON.stringify(name)}`, () => {
      const letter = item.string;
      const { job: stored, error: message, failed_at: failedAt } = parseFrame(deadLetter, JSON.parse(letter));
      seen.add(stored.id);
      const job = jobOf(JsonBytes.of(letter).member("job"), findings);
      const error = JSON.stringify({ code: "invocation_failed", message, attempts: job.attempts });
      return { ...job, status: "dead", runAt: undefined, error, failedAt };
    });
  }
  for (const id of queue.active) yield* listed(id, { runAt: undefined, interruptions: 1 });
  for (const [id, runAt] of queue.delayed) yield* listed(id, { runAt });
  for (const id of queue.waiting) yield* listed(id, { runAt: undefined });

  // iii saves jobs and lists at different moments. A job in no list may be new or done, and only running it loses none.
  const unlisted = [...queue.files]
    .flatMap(([id, path]) => (seen.has(id) ? [] : inFile(path).map(({ enqueuedAt }) => ({ path, enqueuedAt }))))
    .sort((left, right) => left.enqueuedAt - right.enqueuedAt || (left.path < right.path ? -1 : 1));
  for (const { path } of unlisted) {
    findings.count("Jobs that were in none of iii's lists, and that will run although iii may have run them");
    yield* inFile(path);
  }
}
