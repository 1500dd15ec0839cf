import { type Engine, EngineError, inboxKey, z } from "@iii-ts/core";
import { optional } from "@iii-ts/core/worker";
import type { Located } from "../directory.ts";
import { announcePurge } from "../running/listeners.ts";
import { checkRemovable, controlOf } from "./job-address.ts";
import { nameIn, registerOperation, sumOver } from "./operation.ts";
import { existingIn, type Selection, selection } from "./selection.ts";

/** What a purge would delete now. With `as_of`, it deletes no more than that. */
export interface PurgePreview {
  queue: string;
  jobs: number;
  as_of: string;
}

const purgeRequest = selection.extend({ as_of: optional(z.string()) });

/** `mark` is absent where the adapter has none. `engine` is set for a backend whose marks may end with its engine. */
const previewed = z.array(
  z.object({ key: z.string(), jobs: z.int(), mark: z.number().optional(), engine: z.string().optional() }),
);
type Previewed = z.output<typeof previewed>[number];

async function previewOf(engine: Engine, located: Located): Promise<Previewed> {
  const { source, inbox } = located;
  // The mark comes first, so that the count covers every job up to it.
  const mark = await controlOf(located).mark?.(inbox);
  const { waiting = 0, delayed = 0 } = (await source.backend.adapter.inspect?.stats(inbox)) ?? {};
  return {
    key: inboxKey(inbox),
    jobs: waiting + delayed,
    mark,
    engine: source.backend.adapter.guarantees?.shared ? undefined : engine.local.id,
  };
}

async function preview(engine: Engine, request: Selection): Promise<PurgePreview> {
  const inboxes = await Promise.all((await existingIn(engine, request)).map((each) => previewOf(engine, each)));
  const jobs = inboxes.reduce((sum, each) => sum + each.jobs, 0);
  return { queue: nameIn(request), jobs, as_of: Buffer.from(JSON.stringify(inboxes)).toString("base64url") };
}

function decodePreview(asOf: string): Previewed[] {
  try {
    return previewed.parse(JSON.parse(Buffer.from(asOf, "base64url").toString()));
  } catch {
    throw new EngineError("deserialization_error", "as_of: not one that preview_purge gave. Call that again.");
  }
}

/** A mark that has gone back belongs to an inbox that was dropped and made anew. */
function stillHolds(seen: Previewed, now: Previewed): boolean {
  if (seen.engine !== now.engine) return false;
  return seen.mark === undefined || now.mark === undefined ? now.jobs <= seen.jobs : now.mark >= seen.mark;
}

async function purge(engine: Engine, located: Located, mark?: number): Promise<number> {
  const [control, { inbox }] = [controlOf(located), located];
  // The mark comes first, so that the listeners can see every job up to it.
  const upTo = mark ?? (await control.mark?.(inbox));
  if ("queue" in inbox) await announcePurge(engine, control, inbox.queue);
  return control.purge(inbox, upTo);
}

async function purgeAsOf(engine: Engine, found: readonly Located[], asOf: string): Promise<number> {
  const seenByKey = new Map(decodePreview(asOf).map((seen) => [seen.key, seen]));
  const targets = found.flatMap((located) => {
    const seen = seenByKey.get(inboxKey(located.inbox));
    return seen ? { located, seen } : [];
  });
  for (const { located, seen } of targets) {
    if (stillHolds(seen, await previewOf(engine, located))) continue;
    throw new EngineError(
      "COUNT_CHANGED",
      "New jobs cannot be told from those that were counted, so nothing was purged. Look again, then repeat it.",
    );
  }
  return sumOver(targets, ({ located, seen }) => purge(engine, located, seen.mark));
}

export function registerPurge(engine: Engine): void {
  registerOperation(engine, {
    id: "iii::queue::preview_purge",
    request: selection,
    description: "Counts what a purge would remove, and gives the as_of that limits a purge to those jobs",
    kind: "queue-read",
    run: (request) => preview(engine, request),
  });

  registerOperation(engine, {
    id: "iii::queue::purge",
    request: purgeRequest,
    description: "Removes the waiting and delayed jobs of a queue or topic",
    kind: "queue-command",
    async run({ as_of, ...request }) {
      const found = await existingIn(engine, request);
      found.forEach(checkRemovable);
      const purging =
        as_of === undefined ? sumOver(found, (each) => purge(engine, each)) : purgeAsOf(engine, found, as_of);
      return { queue: nameIn(request), purged: await purging };
    },
  });
}
