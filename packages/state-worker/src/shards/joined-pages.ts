import { type DeadJob, EngineError, type Page, type PageRequest, z } from "@iii-ts/core";

// One list of jobs, paged, out of the lists of several shards.

/** Reads a page of one shard's list. The keys of a map of these are the shards' indexes. */
type List<Item> = (request: PageRequest) => Promise<Page<Item>>;

/** The shards that have more, each with its own cursor, or with null at its start. */
const places = z.array(z.tuple([z.int(), z.string().nullable()]));
type Places = z.output<typeof places>;

function placesOf<Item>(lists: ReadonlyMap<number, List<Item>>, cursor: string | undefined): Places {
  if (cursor === undefined) return [...lists.keys()].map((index) => [index, null]);
  try {
    return places.parse(JSON.parse(cursor)).filter(([index]) => lists.has(index));
  } catch {
    throw new EngineError("deserialization_error", "cursor: not one of this list. Leave it out to start again.");
  }
}

function pageOf<Item>(items: Item[], rest: Places): Page<Item> {
  return { items, cursor: rest.length > 0 ? JSON.stringify(rest) : undefined };
}

function lengthOf(items: readonly { body: string }[]): number {
  return items.reduce((sum, { body }) => sum + body.length, 0);
}

/** One shard's jobs after another's. */
export async function inTurn<Item extends { body: string }>(
  lists: ReadonlyMap<number, List<Item>>,
  request: PageRequest,
): Promise<Page<Item>> {
  const rest = placesOf(lists, request.cursor);
  const items: Item[] = [];
  for (let place = rest[0]; place; place = rest[0]) {
    const [limit, maxBytes] = [request.limit - items.length, request.maxBytes - lengthOf(items)];
    if (limit <= 0 || maxBytes <= 0) break;
    const page = await (lists.get(place[0]) as List<Item>)({ cursor: place[1] ?? undefined, limit, maxBytes });
    items.push(...page.items);
    if (page.cursor === undefined) rest.shift();
    else place[1] = page.cursor;
  }
  return pageOf(items, rest);
}

const byNewest = (a: DeadJob, b: DeadJob): number => b.failedAt - a.failedAt;

/** Merges lists that are each newest first. */
export async function newestFirst(
  lists: ReadonlyMap<number, List<DeadJob>>,
  request: PageRequest,
): Promise<Page<DeadJob>> {
  const parts = await Promise.all(
    placesOf(lists, request.cursor).map(async ([index, cursor]) => {
      const read = (limit: number): Promise<Page<DeadJob>> =>
        (lists.get(index) as List<DeadJob>)({ ...request, cursor: cursor ?? undefined, limit });
      return { index, cursor, read, page: await read(request.limit) };
    }),
  );
  // What follows the end of an unfinished page may be older than that shard's next job.
  const ends = new Set(parts.map(({ page }) => (page.cursor === undefined ? undefined : page.items.at(-1))));
  const chosen = new Set<DeadJob>();
  let bytes = 0;
  for (const job of parts.flatMap(({ page }) => page.items).sort(byNewest)) {
    bytes += job.body.length;
    if (chosen.add(job).size === request.limit || bytes >= request.maxBytes || ends.has(job)) break;
  }
  const [items, rest]: [DeadJob[], Places] = [[], []];
  for (const { index, cursor, read, page } of parts) {
    const count = page.items.filter((job) => chosen.has(job)).length;
    if (count === 0 && page.items.length > 0) {
      rest.push([index, cursor]);
      continue;
    }
    // Only the end of a page has a cursor, so a page that is used in part is read again up to there.
    const used = count === page.items.length ? page : await read(count);
    items.push(...used.items);
    if (used.cursor !== undefined) rest.push([index, used.cursor]);
  }
  return pageOf(items.sort(byNewest), rest);
}
