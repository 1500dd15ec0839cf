import { commandLine } from "../client/command-line.ts";
import { type Call, withEngine } from "../client/with-engine.ts";
import { Failure } from "../failure.ts";
import { confirm } from "../terminal/confirm.ts";
import { report } from "../terminal/output.ts";
import { withProgress } from "../terminal/progress.ts";
import { counted, json } from "../terminal/text.ts";
import { describeInboxes, type QueueOptions, selectInboxes, total } from "./inboxes.ts";

const WORDS = {
  redrive: { field: "redriven", doing: "Redriving", did: "Redrove" },
  discard: { field: "discarded", doing: "Discarding", did: "Discarded" },
} as const;

type Verb = keyof typeof WORDS;

interface Outcome {
  count: number;
  missing: string[];
}

function resolveAll(call: Call, verb: Verb, request: object, expected: number): Promise<Outcome> {
  const { field, doing } = WORDS[verb];
  return withProgress(`${doing} ${counted(expected, "dead letter")}`, async () => {
    const result = await call<Record<typeof field, number>>(`iii::queue::${verb}`, request);
    return { count: result[field], missing: [] };
  });
}

/** One at a time, so that redriven jobs run in the order given. */
function resolveEach(call: Call, verb: Verb, request: object, ids: readonly string[]): Promise<Outcome> {
  return withProgress(WORDS[verb].doing, async (update) => {
    const missing: string[] = [];
    for (const [index, message_id] of ids.entries()) {
      update(`${WORDS[verb].doing} ${index + 1} of ${counted(ids.length, "dead letter")}`);
      const { redriven } = await call<{ redriven: number }>(`iii::queue::${verb}_message`, { ...request, message_id });
      if (redriven === 0) missing.push(message_id);
    }
    return { count: ids.length - missing.length, missing };
  });
}

/** Having no ids never means all, because a script's list of them may be empty. */
export async function resolve(
  verb: Verb,
  queue: string,
  given: readonly string[],
  options: QueueOptions & { all?: boolean },
): Promise<void> {
  const ids = [...new Set(given)];
  const isAll = options.all === true;
  if (isAll ? ids.length > 0 : ids.length === 0)
    throw new Failure("Give either the ids of dead letters or --all.", "usage");
  await withEngine(options, async (call) => {
    const inboxes = await selectInboxes(call, queue, options);
    const [subject, dead] = [describeInboxes(inboxes), total(inboxes, "dead")];
    const { field, did } = WORDS[verb];
    if (isAll && inboxes.every((inbox) => inbox.dead === 0)) {
      return report(options, { queue, [field]: 0 }, `There are no dead letters in ${subject}.`);
    }
    if (verb === "discard") {
      const loss = isAll
        ? `every dead letter of ${subject}: ${dead.toLocaleString("en-US")} now`
        : `${counted(ids.length, "dead letter")} of ${subject}`;
      await confirm(options, `This deletes ${loss}.`);
    }
    const request = { queue, binding_id: options.binding };
    const { count, missing } = await (isAll
      ? resolveAll(call, verb, request, dead)
      : resolveEach(call, verb, request, ids));
    const result = { queue, [field]: count, missing: isAll ? undefined : missing };
    await report(options, result, `${did} ${counted(count, "dead letter")} of ${subject}.`);
    if (missing.length === 0) return;
    const list = commandLine(options, "dlq list", [queue]);
    throw new Failure(
      `No dead letter has the id ${missing.map((id) => json(id)).join(" or ")}. To see them: ${list}`,
      "notFound",
    );
  });
}
