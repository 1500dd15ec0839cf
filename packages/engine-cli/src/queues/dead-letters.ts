import type { ErrorGroups } from "@iii-ts/jobs";
import { commandLine } from "../client/command-line.ts";
import { type Call, withEngine } from "../client/with-engine.ts";
import { Failure } from "../failure.ts";
import { confirm } from "../terminal/confirm.ts";
import { printList } from "../terminal/list.ts";
import { note, report } from "../terminal/output.ts";
import { withProgress } from "../terminal/progress.ts";
import { counted, json } from "../terminal/text.ts";
import { age } from "../terminal/time.ts";
import { describeInboxes, type QueueOptions, selectInboxes } from "./inboxes.ts";

const WORDS = {
  redrive: { field: "redriven", doing: "Redriving", did: "Redrove" },
  discard: { field: "discarded", doing: "Discarding", did: "Discarded" },
} as const;

/** Enough of the newest to find the time of the last death, though engines' clocks differ. */
const NEWEST = 1000;

type Verb = keyof typeof WORDS;

interface Scene {
  call: Call;
  verb: Verb;
  /** Selects the inboxes. */
  request: { queue: string; binding_id?: string };
  subject: string;
  options: QueueOptions;
}

/** Covers the dead letters that it has counted, and none that dies while the user thinks. */
async function resolveMany(
  { call, verb, request, subject, options }: Scene,
  error_id: string | undefined,
): Promise<void> {
  const { queue } = request;
  const { field, doing, did } = WORDS[verb];
  const seen = await call<ErrorGroups>("engine::queue::dlq_errors", {
    ...request,
    limit: error_id ? undefined : NEWEST,
  });
  const group = seen.groups.find((each) => each.error_id === error_id);
  if (error_id !== undefined && !group) {
    const list = commandLine(options, "dlq errors", [queue]);
    throw new Failure(`No dead letter has an error with the id ${json(error_id)}. To see them: ${list}`, "notFound");
  }
  if (seen.examined === 0) return report(options, { queue, [field]: 0 }, `There are no dead letters in ${subject}.`);
  const at_most = group ? (seen.examined === seen.total ? group.count : undefined) : seen.total;
  const amount =
    at_most?.toLocaleString("en-US") ?? `at least ${(group?.count ?? seen.examined).toLocaleString("en-US")}`;
  const which = group ? ` with the error ${json(group.error)}` : "";
  if (verb === "discard")
    await confirm(options, `This deletes every dead letter of ${subject}${which}: ${amount} now.`);
  const narrowed = { ...request, error_id, at_most, failed_until: seen.last_failed_at };
  const result = await withProgress(`${doing} ${amount} dead letter${at_most === 1 ? "" : "s"}`, () =>
    call<Record<typeof field, number>>(`iii::queue::${verb}`, narrowed),
  );
  await report(options, result, `${did} ${counted(result[field], "dead letter")} of ${subject}.`);
}

/** One at a time, so that redriven jobs run in the order given. */
async function resolveEach({ call, verb, request, subject, options }: Scene, ids: readonly string[]): Promise<void> {
  const { queue } = request;
  const { field, doing, did } = WORDS[verb];
  if (verb === "discard") await confirm(options, `This deletes ${counted(ids.length, "dead letter")} of ${subject}.`);
  const missing: string[] = [];
  await withProgress(doing, async (update) => {
    for (const [index, message_id] of ids.entries()) {
      update(`${doing} ${index + 1} of ${counted(ids.length, "dead letter")}`);
      const { redriven } = await call<{ redriven: number }>(`iii::queue::${verb}_message`, { ...request, message_id });
      if (redriven === 0) missing.push(message_id);
    }
  });
  const count = ids.length - missing.length;
  await report(options, { queue, [field]: count, missing }, `${did} ${counted(count, "dead letter")} of ${subject}.`);
  if (missing.length === 0) return;
  const list = commandLine(options, "dlq list", [queue]);
  throw new Failure(
    `No dead letter has the id ${missing.map((id) => json(id)).join(" or ")}. To see them: ${list}`,
    "notFound",
  );
}

/** Having no ids never means all, because a script's list of them may be empty. */
export async function resolve(
  verb: Verb,
  queue: string,
  ids: readonly string[],
  options: QueueOptions & { all?: boolean; error?: string },
): Promise<void> {
  if ([ids.length > 0, options.all, options.error !== undefined].filter(Boolean).length !== 1)
    throw new Failure("Give either the ids of dead letters, --error or --all.", "usage");
  await withEngine(options, async (call) => {
    const subject = describeInboxes(await selectInboxes(call, queue, options));
    const scene = { call, verb, request: { queue, binding_id: options.binding }, subject, options };
    await (ids.length > 0 ? resolveEach(scene, [...new Set(ids)]) : resolveMany(scene, options.error));
  });
}

export function listErrors(queue: string, options: QueueOptions): Promise<void> {
  return withEngine(options, async (call) => {
    await selectInboxes(call, queue, options);
    const { groups, total, examined } = await call<ErrorGroups>("engine::queue::dlq_errors", {
      queue,
      binding_id: options.binding,
    });
    await printList(options, {
      columns: [
        { title: "ERROR ID", cell: (group) => group.error_id },
        { title: "COUNT", cell: (group) => group.count, align: "right" },
        { title: "LATEST", cell: (group) => `${age(group.last_failed_at)} ago`, align: "right" },
        { title: "ERROR", cell: (group) => group.error, shrinks: true },
      ],
      empty: `${json(queue)} has no dead letters.`,
      pages: [groups],
    });
    if (examined !== total) note(`These counts cover the newest ${counted(examined, "dead letter")}.`);
  });
}
