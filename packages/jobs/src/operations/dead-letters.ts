import { type DeadJob, type Engine, EngineError, type Inbox, z } from "@iii-ts/core";
import { LIMITS, MIB, rawJson } from "@iii-ts/core/protocol";
import { optional, requirePart } from "@iii-ts/core/worker";
import type { Located } from "../directory.ts";
import { failureOf } from "../envelope.ts";
import { talliesOf } from "../running/tallies.ts";
import { publicJobId, storedJobId } from "../subscription-names.ts";
import { valueOrText } from "../unreadable.ts";
import { identified, messageIdIn, nameIn, registerOperation, sumOver } from "./operation.ts";
import { type Selection, selectedIn, selection } from "./selection.ts";

interface DeadLetter {
  inbox: Inbox;
  job: DeadJob;
}

type Action = "redrive" | "discard";

const oneLetter = selection.extend(identified.shape);
const paging = selection.extend({ offset: optional(z.int().min(0)), limit: optional(z.int().min(0)) });

async function* deadLettersOf({ source, inbox }: Located, pageSize: number): AsyncGenerator<DeadLetter, undefined> {
  const deadLetters = requirePart(source.backend, "deadLetters");
  let cursor: string | undefined;
  do {
    const page = await deadLetters.list(inbox, { cursor, limit: pageSize, maxBytes: MIB });
    for (const job of page.items) yield { inbox, job };
    cursor = page.cursor;
  } while (cursor !== undefined);
}

/** Merges the inboxes' lists, holding one page of each. */
async function* newestFirst(found: readonly Located[], pageSize: number): AsyncGenerator<DeadLetter> {
  const lists = found.map((located) => deadLettersOf(located, pageSize));
  const heads = await Promise.all(lists.map(async (list) => ({ list, letter: (await list.next()).value })));
  const timeOf = ({ letter }: (typeof heads)[number]): number => letter?.job.failedAt ?? -1;
  while (heads.length > 0) {
    const newest = heads.reduce((best, head) => (timeOf(head) > timeOf(best) ? head : best));
    if (!newest.letter) return;
    yield newest.letter;
    newest.letter = (await newest.list.next()).value;
  }
}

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
  for await (const letter of newestFirst(found, Math.min(offset + limit, 1000))) {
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

async function resolve(engine: Engine, action: Action, request: Selection, publicId?: string): Promise<number> {
  return sumOver(await selectedIn(engine, request), async ({ source, inbox }) => {
    const deadLetters = requirePart(source.backend, "deadLetters");
    const id = publicId === undefined ? undefined : storedJobId(inbox, publicId);
    if (publicId !== undefined && id === undefined) return 0;
    const count = await deadLetters[action](inbox, id === undefined ? "all" : [id]);
    if (action === "redrive" && count > 0) talliesOf(engine).activityOf(inbox).redrive = engine.clock.now();
    return count;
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
    id: "iii::queue::redrive",
    request: selection,
    description: "Runs all dead letters of a queue or topic again",
    kind: "queue-command",
    failureCode: "redrive_failed",
    async run(request) {
      return { queue: nameIn(request), redriven: await resolve(engine, "redrive", request) };
    },
  });

  registerOperation(engine, {
    id: "iii::queue::discard",
    request: selection,
    description: "Deletes all dead letters of a queue or topic",
    kind: "queue-command",
    async run(request) {
      return { queue: nameIn(request), discarded: await resolve(engine, "discard", request) };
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
        return { queue, message_id, redriven: await resolve(engine, action, request, message_id) };
      },
    });
  }
}
