import type { CallContext, Engine } from "@iii-ts/core";
import { type Commit, type Committed, type RawJson, RUN_LIMITS } from "@iii-ts/core/protocol";
import { parseRequest } from "@iii-ts/core/worker";
import type { Draft, Transact } from "@iii-ts/store";
import type { Homes } from "../records/homes.ts";
import { keys } from "../records/keys.ts";
import type { RunDraft } from "../records/run-draft.ts";
import { checkSize } from "../requests.ts";
import { StartingTransaction } from "../runs/start.ts";
import { fenced, withEntries } from "./claim.ts";
import { applyRecord, applyRelease, keysOf } from "./records.ts";
import { commitRequest } from "./requests.ts";

interface Applied {
  run: RunDraft;
  reply: Omit<Committed, "entries">;
  texts: string[];
}

function apply(run: RunDraft, commit: Commit, seen: number): Applied {
  const { head } = run;
  const from = head.length;
  for (const record of commit.records) applyRecord(run, record);
  for (const seq of commit.discard ?? [])
    run.draft.overwrite(run.place.store.keyOf(keys.entry(head.uid, seq)), undefined);
  if (commit.progress !== undefined) {
    const progress = checkSize("a run's progress", commit.progress, RUN_LIMITS.progressBytes);
    if (progress !== head.progress) head.revision++;
    head.progress = progress;
  }
  head.running = commit.running;
  const [texts, next] = [[...run.appended], head.length];
  const released = (commit.release && applyRelease(run, commit.release, seen)) || undefined;
  run.save();
  return { run, texts, reply: { from, next, bytes: head.bytes, released } };
}

/** The one write of a run's owner. It is fenced, and applies once however often it is sent. Gives a `Committed`. */
export async function commit(engine: Engine, homes: Homes, payload: unknown, context: CallContext): Promise<RawJson> {
  const request = parseRequest(commitRequest, payload);
  const { workflow, id, uid, owner, number, seen, records, release } = request;
  const address = { workflow, id };
  const home = await homes.of(address);
  const starting =
    request.transaction === undefined
      ? undefined
      : await StartingTransaction.of(homes, request.transaction, context.trace);
  const entries = release?.type === "continue" ? release.unread : [];
  const others = [...records.flatMap((record) => keysOf(uid, record)), ...entries.map((seq) => keys.entry(uid, seq))];
  const mutation = {
    keys: home.keysOf(address, others).concat(starting?.keys ?? []),
    apply(draft: Draft, transact?: Transact): Applied {
      const run = home.runIn(draft, address, mutation.keys[0]);
      if (run?.head.owner !== owner) throw fenced(address);
      const { head } = run;
      if (number <= (head.commit ?? 0))
        return { run, texts: [], reply: { from: head.length, next: head.length, bytes: head.bytes } };
      if (records.length > 0) head.commit = number;
      if (transact) starting?.apply(draft, transact);
      return apply(run, request, seen);
    },
  };
  const { value } = starting
    ? await home.store.submitWith(starting.request, context, mutation)
    : await context.inOrder("state-write", () => home.store.submit(mutation));
  home.announce(value.run);
  starting?.announce();
  if (engine.lifecycle.isShuttingDown) value.reply.draining = true;
  return withEntries(value.reply, value.texts);
}
