import { type FullQueueAdapter, type Inbox, type InboxStats, inboxKey } from "@iii-ts/core";
import { forwardTo } from "@iii-ts/core/worker";
import type { JobSource } from "@iii-ts/jobs";
import { SHOWN } from "../relay/shown.ts";
import { inTurn, newestFirst } from "./joined-pages.ts";

export type ShardSource = JobSource & { backend: { adapter: FullQueueAdapter } };

function sum(counts: readonly (number | undefined)[]): number {
  return counts.reduce<number>((total, count = 0) => total + count, 0);
}

function least(values: readonly (number | undefined)[]): number | undefined {
  return values.filter((value) => value !== undefined).sort((a, b) => a - b)[0];
}

function joinStats(all: readonly (InboxStats | undefined)[]): InboxStats | undefined {
  const parts = all.filter((stats) => stats !== undefined);
  if (parts.length <= 1) return parts[0];
  const of = <Field extends keyof InboxStats>(field: Field): InboxStats[Field][] => parts.map((stats) => stats[field]);
  const consumers = Math.max(...of("consumers"));
  return {
    collecting: of("collecting").includes(true),
    paused: of("paused").includes(true),
    consumers,
    idleMs: consumers > 0 ? undefined : least(of("idleMs")),
    waiting: sum(of("waiting")),
    delayed: sum(of("delayed")),
    running: sum(of("running")),
    dead: sum(of("dead")),
    oldestAt: least(of("oldestAt")),
  };
}

/**
 * Shows operators the shards of an entry as one store. A trigger with no scope has an inbox of the same name in each,
 * and so has the relay. Those are counted, listed and commanded as one inbox.
 */
export function joinSources(sources: readonly [ShardSource, ...ShardSource[]]): JobSource {
  const [first] = sources;
  /** Every operation begins with a listing. What it finds spares the shards that do not have an inbox. */
  let listed = new Map<string, ShardSource[]>();
  const holdersOf = (inbox: Inbox): readonly ShardSource[] => listed.get(inboxKey(inbox)) ?? sources;
  const onEach = <T>(inbox: Inbox, step: (outbox: FullQueueAdapter) => Promise<T>): Promise<T[]> =>
    Promise.all(holdersOf(inbox).map(({ backend }) => step(backend.adapter)));
  const listsOf = <T>(inbox: Inbox, listOf: (outbox: FullQueueAdapter) => T): Map<number, T> =>
    new Map(holdersOf(inbox).map((source) => [sources.indexOf(source), listOf(source.backend.adapter)]));

  async function inboxes(): Promise<Inbox[]> {
    const lists = await Promise.all(sources.map(({ backend }) => backend.adapter.inspect.inboxes()));
    const found = new Map<string, Inbox>();
    listed = new Map();
    for (const [index, source] of sources.entries()) {
      const own = new Map(
        [...(lists[index] ?? []), ...source.bindings.inboxes()].map((each) => [inboxKey(each), each]),
      );
      for (const [key, inbox] of own) {
        found.set(key, inbox);
        listed.set(key, [...(listed.get(key) ?? []), source]);
      }
    }
    // A shard lists the relay only while it has parcels, and a pause has to reach the others too.
    listed.delete(inboxKey(SHOWN));
    return [...found.values()];
  }

  const parts: Pick<FullQueueAdapter, "inspect" | "deadLetters" | "control"> = {
    inspect: {
      inboxes,
      stats: async (inbox) => joinStats(await onEach(inbox, ({ inspect }) => inspect.stats(inbox))),
      remove: async (inbox) => void (await onEach(inbox, ({ inspect }) => inspect.remove(inbox))),
    },
    deadLetters: {
      list: (inbox, page) =>
        newestFirst(
          listsOf(inbox, ({ deadLetters }) => deadLetters.list.bind(deadLetters, inbox)),
          page,
        ),
      redrive: async (inbox, ids) => sum(await onEach(inbox, ({ deadLetters }) => deadLetters.redrive(inbox, ids))),
      discard: async (inbox, ids) => sum(await onEach(inbox, ({ deadLetters }) => deadLetters.discard(inbox, ids))),
    },
    control: {
      get: async (inbox, id) => (await onEach(inbox, ({ control }) => control.get(inbox, id))).find(Boolean),
      list: (inbox, status, page) =>
        inTurn(
          listsOf(inbox, ({ control }) => control.list.bind(control, inbox, status)),
          page,
        ),
      watch(inbox, id, listener) {
        const stops = holdersOf(inbox).map(({ backend }) => backend.adapter.control.watch(inbox, id, listener));
        return () => {
          for (const stop of stops) stop();
        };
      },
      cancel: async (inbox, id) => (await onEach(inbox, ({ control }) => control.cancel(inbox, id))).includes(true),
      purge: async (inbox) => sum(await onEach(inbox, ({ control }) => control.purge(inbox))),
      setProgress: async (inbox, id, progress) =>
        (await onEach(inbox, ({ control }) => control.setProgress(inbox, id, progress))).includes(true),
      setPaused: async (inbox, paused) => void (await onEach(inbox, ({ control }) => control.setPaused(inbox, paused))),
    },
  };
  return {
    ...first,
    backend: { name: first.backend.name, adapter: { ...forwardTo(first.backend.adapter), ...parts } },
    bindings: {
      owns: (topic) => first.bindings.owns(topic),
      inboxes: () => sources.flatMap(({ bindings }) => bindings.inboxes()),
      find: (inbox) => sources.map(({ bindings }) => bindings.find(inbox)).find((binding) => binding?.isHeld),
      stopCollecting: async (inbox) =>
        void (await Promise.all(holdersOf(inbox).map(({ bindings }) => bindings.stopCollecting(inbox)))),
    },
    filterOf: async (inbox) => holdersOf(inbox)[0]?.filterOf?.(inbox),
    relayStats: async () => joinStats(await Promise.all(sources.map(async (source) => source.relayStats?.()))),
  };
}
