import { type Engine, EngineError, z } from "@iii-ts/core";
import { LIMITS, MIB, rawJson } from "@iii-ts/core/protocol";
import { optional, requirePart } from "@iii-ts/core/worker";
import type { Located } from "../directory.ts";
import { failureOf } from "../envelope.ts";
import { talliesOf } from "../running/tallies.ts";
import { publicJobId, storedJobId } from "../subscription-names.ts";
import { valueOrText } from "../unreadable.ts";
import { type DeadLetter, newestFirst } from "./dead-letter-lists.ts";
import { choose, errorGroupsOf, MOST_EXAMINED, narrowing } from "./error-groups.ts";
import { identified, messageIdIn, nameIn, registerOperation, sumOver } from "./operation.ts";
import { type Selection, selectedIn, selection } from "./selection.ts";

type Action = "redrive" | "discard";

/** So that one request to a backend stays short. */
const IDS_AT_ONCE = 1000;

const manyLetters = selection.extend(narrowing.shape);
const grouping = selection.extend({ limit: optional(z.int().min(1).max(MOST_EXAMINED)) });
const oneLetter = selection.extend(identified.shape);
const paging = selection.extend({ offset: optional(z.int().min(0)), limit: optional(z.int().min(0)) });

function rowOf({ inbox, job }: DeadLetter): string {
  const { message, attempts } = failureOf(job);
  const fields = {
    id: publicJobId(inbox, job.id),
    error: message,
    failed_at: Math.floor(job.failedAt / 1000),
    retries: attempts,
    size_bytes: Buffer.byteLength(job.body),
  };
  // Text that can be read goes out as it was stored.
  const payload = valueOrText(job.body) === job.body ? JSON.stringify(job.body) : job.body;
  return `${JSON.stringify(fields).slice(0, -1)},"payload":${payload}}`;
}

async function listDeadLetters(engine: Engine, request: z.output<typeof paging>): Promise<unknown> {
  const { offset = 0, limit = 50 } = request;
  const found = await selectedIn(engine, request, "topic");
  const rows: string[] = [];
  let skipped = 0;
  let bytes = 0;
  if (limit === 0) return [];
  for await (const letter of newestFirst(found, { limit: Math.min(offset + limit, 1000), maxBytes: MIB })) {
    if (skipped++ < offset) continue;
    const row = rowOf(letter);
    bytes += row.length;
    if (bytes > LIMITS.messageBytes) {
      throw new EngineError(
        "MESSAGE_TOO_LARGE",
        `These dead letters are over the message limit of ${LIMITS.messageBytes} bytes. Ask with a limit of ${rows.length}.`,
      );
    }
    if (rows.push(row) === limit) break;
  }
  return rawJson(`[${rows.join(",")}]`);
}

async function resolve(
  engine: Engine,
  action: Action,
  { source, inbox }: Located,
  ids: readonly string[] | "all",
): Promise<number> {
  const deadLetters = requirePart(source.backend, "deadLetters");
  let count = ids === "all" ? await deadLetters[action](inbox, ids) : 0;
  for (let start = 0; ids !== "all" && start < ids.length; start += IDS_AT_ONCE) {
    count += await deadLetters[action](inbox, ids.slice(start, start + IDS_AT_ONCE));
  }
  if (action === "redrive" && count > 0) talliesOf(engine).activityOf(inbox).redrive = engine.clock.now();
  return count;
}

async function resolveMany(engine: Engine, action: Action, request: z.output<typeof manyLetters>): Promise<number> {
  const choices = await choose(await selectedIn(engine, request), request);
  return sumOver(choices, ({ located, ids }) => resolve(engine, action, located, ids));
}

async function resolveOne(engine: Engine, action: Action, request: Selection, publicId: string): Promise<number> {
  return sumOver(await selectedIn(engine, request), (located) => {
    const id = storedJobId(located.inbox, publicId);
    return resolve(engine, action, located, id === undefined ? [] : [id]);
  });
}

export function registerDeadLetters(engine: Engine): void {
  registerOperation(engine, {
    id: "engine::queue::dlq_messages",
    request: paging,
    description: "Lists the dead letters of a queue or topic, newest first",
    kind: "queue-read",
    failureCode: "dlq_messages_failed",
    run: (request) => listDeadLetters(engine, request),
  });

  registerOperation(engine, {
    id: "engine::queue::dlq_errors",
    request: grouping,
    description: "Groups the dead letters of a queue or topic by their error",
    kind: "queue-read",
    run: async (request) => errorGroupsOf(await selectedIn(engine, request), request.limit ?? MOST_EXAMINED),
  });

  registerOperation(engine, {
    id: "iii::queue::redrive",
    request: manyLetters,
    description: "Runs the dead letters of a queue or topic again: all, or those of one error",
    kind: "queue-command",
    failureCode: "redrive_failed",
    async run(request) {
      return { queue: nameIn(request), redriven: await resolveMany(engine, "redrive", request) };
    },
  });

  registerOperation(engine, {
    id: "iii::queue::discard",
    request: manyLetters,
    description: "Deletes the dead letters of a queue or topic: all, or those of one error",
    kind: "queue-command",
    async run(request) {
      return { queue: nameIn(request), discarded: await resolveMany(engine, "discard", request) };
    },
  });

  for (const [action, description] of [
    ["redrive", "Runs one dead letter again"],
    ["discard", "Deletes one dead letter"],
  ] as const) {
    registerOperation(engine, {
      id: `iii::queue::${action}_message`,
      request: oneLetter,
      description,
      kind: "queue-command",
      failureCode: `${action}_message_failed`,
      async run(request) {
        const [queue, message_id] = [nameIn(request), messageIdIn(request)];
        // iii calls the count `redriven` for a discard too.
        return { queue, message_id, redriven: await resolveOne(engine, action, request, message_id) };
      },
    });
  }
}
