import type { Dump, Inbox, InboxSwitches, JsonText, MovedJob } from "@iii-ts/core";
import { RESERVED_SCOPE_PREFIX, type ScannedEntry } from "@iii-ts/core/worker";
import { describeHolding, scopesOf } from "@iii-ts/maintenance";
import { refusal } from "../deployment.ts";
import { StoredScope } from "../stored-scope.ts";
import { Routes } from "./routes.ts";
import { inboxesOf, type Store, type Stores } from "./stores.ts";

/** A page of data, of bounded size. */
export type Cargo =
  | { scope: string; entries: ScannedEntry[] }
  | { inbox: Inbox; switches: InboxSwitches; jobs: MovedJob[] }
  | { record: string; value: JsonText };

export type Shipment = Cargo & { target: Store };

export async function recordsOf({ queue }: Store): Promise<Map<string, JsonText>> {
  return new Map(await queue?.records?.list(""));
}

function byTarget<Item>(items: readonly Item[], targetsOf: (item: Item) => readonly Store[]): Map<Store, Item[]> {
  const shares = new Map<Store, Item[]>();
  for (const item of items) {
    for (const target of targetsOf(item)) {
      const share = shares.get(target) ?? [];
      share.push(item);
      shares.set(target, share);
    }
  }
  return shares;
}

/**
 * Several stores may have the same record, such as the rule of a trigger on all scopes. The first one counts.
 * A record that is about one holding is no repeat, because only that holding's store passes it on.
 */
async function withoutRepeats(scope: string, page: ScannedEntry[], earlier: readonly Store[]): Promise<ScannedEntry[]> {
  let entries = page;
  for (const { state, layout } of earlier) {
    const keys = entries.map(({ key }) => ({ scope, key }));
    const found = await state?.transactional?.read(keys, Infinity);
    entries = entries.filter(({ value }, index) => !found?.entries[index] || layout.holdingOfValue?.(scope, value));
  }
  return entries;
}

async function* entriesFrom(source: Store, routes: Routes, earlier: readonly Store[]): AsyncGenerator<Shipment> {
  for (const scope of await scopesOf(source)) {
    const targetsOf = routes.forScope(scope);
    if (!targetsOf) continue;
    const rivals = scope.startsWith(RESERVED_SCOPE_PREFIX) ? earlier : [];
    for await (const page of new StoredScope(source, scope).pages()) {
      const shares = byTarget(await withoutRepeats(scope, page, rivals), targetsOf);
      for (const [target, entries] of shares) yield { target, scope, entries };
    }
  }
}

async function* jobsFrom(source: Store, dump: Dump, routes: Routes): AsyncGenerator<Shipment> {
  for (const inbox of await inboxesOf(source)) {
    const switches = await dump.switches(inbox);
    const isCollecting = "topic" in inbox && switches.collecting;
    const hasJobs = async (): Promise<boolean> => !(await dump.jobs(inbox)[Symbol.asyncIterator]().next()).done;
    const route = await routes.forInbox(inbox, isCollecting || switches.paused || (await hasJobs()));
    if (!route?.targets.length) continue;
    for (const target of route.targets) yield { target, inbox, switches, jobs: [] };
    for await (const page of dump.jobs(inbox)) {
      const shares = byTarget(page, (job) => [route.targetOf(job) ?? []].flat());
      for (const [target, jobs] of shares) yield { target, inbox, switches, jobs };
    }
  }
}

/** A backend that stays and cannot be read must keep all that it has. */
async function refuseRerouting(source: Store): Promise<void> {
  const scopes = (await source.state?.listGroups())?.filter((scope) => !scope.startsWith(RESERVED_SCOPE_PREFIX));
  const holdings = scopes?.map((scope) => ({ scope })) ?? (await inboxesOf(source));
  const leaving = holdings.find((holding) => source.owns(holding) && !source.to?.terms.owns(holding));
  if (!leaving) return;
  throw refusal(
    `--to takes ${describeHolding(leaving)} away from ${source.label}, which cannot be a source. Leave it there.`,
  );
}

/** Reads all that has to move, in the order in which it must be written. It gives the same on every run. */
export async function* shipments({ sources, targets }: Stores): AsyncGenerator<Shipment> {
  const earlier: Store[] = [];
  for (const source of sources.filter(({ outlastsEngine }) => outlastsEngine)) {
    const dump = source.transfer?.dump;
    if (!dump) {
      await refuseRerouting(source);
      continue;
    }
    const routes = new Routes(source, targets);
    yield* entriesFrom(source, routes, earlier);
    yield* jobsFrom(source, dump, routes);
    for (const [record, value] of await recordsOf(source)) {
      for (const target of routes.forRecord(record)) yield { target, record, value };
    }
    earlier.push(source);
  }
}
