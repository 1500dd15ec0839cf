import { isDeepStrictEqual } from "node:util";
import type { KeyLimits } from "./jobs.ts";
import { age, countStart, type KeyState, NEVER, roomOf, type Track, wakeTimeOf } from "./key-state.ts";
import { byPosition, type Item, sortable } from "./lists.ts";
import type { Round } from "./round.ts";
import { isFree, type JobRow, type KeySummary } from "./rows.ts";
import type { Steps } from "./steps.ts";

const SLEEPING = "sleeping";
const stateList = (key: string): string => `key ${key}`;
const turnList = (functionId: string): string => `turns ${functionId}`;
const trackList = (key: string, functionId: string): string => `track ${key.length} ${key}${functionId}`;

const NO_KEYS: KeySummary = { count: 0, functions: [], lastTurn: 0, limits: {}, era: 0, wakesAt: NEVER, sleptAt: 0 };

/** What a job adds to its key: a run, or else a place in a track. */
interface Share {
  key: string;
  place?: { functionId: string; position: string; id: string };
}

function shareOf(row: JobRow | undefined): Share | undefined {
  if (row?.limitKey === undefined) return undefined;
  const { limitKey: key, stage, functionId, priority, seq, id } = row;
  if (stage === "running") return { key };
  const position = (255 - priority).toString(16).padStart(2, "0") + sortable(seq);
  return stage === "behind" && isFree(row) ? { key, place: { functionId, position, id } } : undefined;
}

/**
 * The keys of one inbox, within one round. A job with a key is never `ready`: once nothing else holds it back, it
 * joins its key's track for its function. A key with room stands in the turn list of each function that it has a
 * track for, and any other sleeps. So a claim reads only keys that it can serve, and only jobs that it takes.
 *
 * All of this follows from the changes to the rows, so no other rule needs to know of keys.
 */
export class Keys {
  readonly #round: Round;
  readonly #summary: KeySummary;
  /** The jobs in tracks, by function. */
  readonly #functions: Map<string, number>;
  readonly #states = new Map<string, KeyState>();
  readonly #stored = new Map<string, string | undefined>();
  /** What the states hold of each changed job, by the `seq` that the store has. */
  readonly #counted = new Map<number, Share | undefined>();

  constructor(round: Round) {
    this.#round = round;
    this.#summary = { ...(round.inbox.keys ?? NO_KEYS) };
    this.#functions = new Map(this.#summary.functions);
  }

  /** No key wakes before this. */
  get wakesAt(): number {
    return this.#summary.wakesAt === NEVER ? Infinity : this.#summary.wakesAt;
  }

  /** Takes in the round's changes, and wakes a chunk of the keys that are due. With new limits, all are. */
  *advance(limits: KeyLimits = this.#summary.limits): Steps<void> {
    const { now, lists, client } = this.#round;
    const summary = this.#summary;
    if (JSON.stringify(limits) !== JSON.stringify(summary.limits) || now < summary.sleptAt) {
      Object.assign(summary, { limits, era: summary.era + 1, wakesAt: 0, sleptAt: 0 });
    }
    if (summary.wakesAt <= now) {
      const present = sortable(summary.era) + sortable(Math.floor(now) + 1);
      const [due = [], [next] = []] = yield* lists.read([
        { list: SLEEPING, before: present, limit: client.chunkJobs },
        { list: SLEEPING, from: present, limit: 1 },
      ]);
      yield* this.#load(due.map(([, key]) => key));
      if (due.length < client.chunkJobs) summary.wakesAt = next ? Number.parseInt(next[0].slice(14, 28), 16) : NEVER;
    }
    yield* this.catchUp();
  }

  /** The next jobs to start, in order: one of each key that has room, then a second of each, and so on. */
  *next(isWanted: (functionId: string) => boolean, limit: number): Steps<JobRow[]> {
    const round = this.#round;
    const functions = [...this.#functions.keys()].filter(isWanted);
    const turns = yield* round.lists.read(functions.map((functionId) => ({ list: turnList(functionId), limit })));
    const keys = [...new Map(turns.flat().sort(byPosition)).values()].slice(0, limit);
    yield* this.#load(keys);
    const hands = keys.map((key) => {
      const state = this.#state(key);
      const tracks = state.tracks.filter(({ functionId }) => isWanted(functionId));
      const jobs = tracks.reduce((sum, track) => sum + track.jobs, 0);
      return { key, tracks, most: Math.min(roomOf(state, this.#summary.limits), jobs), dealt: 0, items: [] as Item[] };
    });
    // A key that lower limits have left without room goes to sleep now, and there may be others behind it.
    if (hands.some(({ most }) => most <= 0)) round.signal ??= "ready";
    const order: typeof hands = [];
    for (let left = hands; left.length > 0 && order.length < limit; ) {
      left = left.filter(({ most, dealt }) => dealt < most).slice(0, limit - order.length);
      for (const hand of left) hand.dealt++;
      for (const hand of left) order.push(hand);
    }
    const reads = hands.flatMap((hand) => (hand.dealt > 0 ? hand.tracks.map((track) => ({ hand, track })) : []));
    const fronts = yield* round.lists.read(
      reads.map(({ hand, track }) => ({
        list: trackList(hand.key, track.functionId),
        from: track.floor,
        limit: hand.dealt,
      })),
    );
    for (const [at, { hand, track }] of reads.entries()) {
      track.floor = fronts[at]?.[0]?.[0] ?? track.floor;
      hand.items = hand.items.concat(fronts[at] ?? []).sort((left, right) => byPosition(right, left));
    }
    const ids = order.flatMap(({ items }) => items.pop()?.[1] ?? []);
    const rows = new Map((yield* round.find("id", ids)).map((row) => [row.id, row]));
    return ids.flatMap((id) => rows.get(id) ?? []);
  }

  /** For jobs of `next` that have been leased. Each sends its key to the back. */
  *started(rows: readonly JobRow[]): Steps<void> {
    for (const { limitKey, stage } of rows) {
      const state = limitKey === undefined || stage === "ready" ? undefined : this.#states.get(limitKey);
      if (!state) continue;
      state.turn = ++this.#summary.lastTurn;
      countStart(state, this.#summary.limits, this.#round.now);
    }
    yield* this.catchUp();
  }

  /** Brings the states and the lists up to date with the round's rows. */
  *catchUp(): Steps<void> {
    const changes: [share: Share, change: 1 | -1][] = [];
    for (const [before, after] of this.#round.changedRows()) {
      const { seq } = before ?? (after as JobRow);
      const [was, is] = [this.#counted.has(seq) ? this.#counted.get(seq) : shareOf(before), shareOf(after)];
      if (isDeepStrictEqual(was, is)) continue;
      this.#counted.set(seq, is);
      if (was) changes.push([was, -1]);
      if (is) changes.push([is, 1]);
    }
    yield* this.#load(changes.map(([{ key }]) => key));
    for (const [share, change] of changes) this.#count(share, change);
    for (const [key, state] of this.#states) this.#list(key, state);
  }

  /** Ends the round. */
  *save(): Steps<void> {
    const round = this.#round;
    const summary = this.#summary;
    yield* this.catchUp();
    for (const [key, state] of this.#states) {
      const stored = this.#stored.get(key);
      const text = state.running + state.listed.length > 0 ? JSON.stringify(state) : undefined;
      if (text === stored) continue;
      round.lists.put(stateList(key), "", text);
      summary.count += Number(text !== undefined) - Number(stored !== undefined);
      const before: KeyState["listed"] = stored ? JSON.parse(stored).listed : [];
      const isNews = ([list]: [string, string]): boolean => list !== SLEEPING && !before.some(([was]) => was === list);
      if (state.listed.some(isNews)) round.signal ??= "ready";
    }
    summary.functions = [...this.#functions];
    if (summary.wakesAt < (round.inbox.keys?.wakesAt ?? NEVER)) round.signal ??= "ready";
    const kept = summary.count > 0 ? summary : undefined;
    if (!isDeepStrictEqual(kept, round.inbox.keys)) round.inbox.keys = kept;
  }

  #state(key: string): KeyState {
    return this.#states.get(key) as KeyState;
  }

  *#load(keys: readonly string[]): Steps<void> {
    const missing = [...new Set(keys)].filter((key) => !this.#states.has(key));
    const ranges = this.#round.inbox.keys ? missing.map((key) => ({ list: stateList(key), limit: 1 })) : [];
    const found = yield* this.#round.lists.read(ranges);
    for (const [at, key] of missing.entries()) {
      const text = found[at]?.[0]?.[1];
      const state: KeyState = text
        ? JSON.parse(text)
        : { turn: ++this.#summary.lastTurn, running: 0, tracks: [], starts: [], listed: [] };
      age(state, this.#summary.limits, this.#round.now);
      this.#stored.set(key, text);
      this.#states.set(key, state);
    }
  }

  #count({ key, place }: Share, change: 1 | -1): void {
    const state = this.#state(key);
    if (!place) {
      // An engine that knows no keys may have started the job.
      state.running = Math.max(state.running + change, 0);
      return;
    }
    const { functionId, position, id } = place;
    this.#round.lists.put(trackList(key, functionId), position, change > 0 ? id : undefined);
    const track: Track = state.tracks.find((each) => each.functionId === functionId) ?? {
      functionId,
      jobs: 0,
      floor: position,
    };
    track.jobs += change;
    if (position < track.floor) track.floor = position;
    state.tracks = [...state.tracks.filter((each) => each !== track), ...(track.jobs > 0 ? [track] : [])];
    const jobs = (this.#functions.get(functionId) ?? 0) + change;
    if (jobs > 0) this.#functions.set(functionId, jobs);
    else this.#functions.delete(functionId);
  }

  #list(key: string, state: KeyState): void {
    const { lists, now } = this.#round;
    const summary = this.#summary;
    const { tracks, running, starts, turn } = state;
    let listed: KeyState["listed"] = [];
    if (tracks.length > 0 && roomOf(state, summary.limits) > 0) {
      listed = tracks.map(({ functionId }) => [turnList(functionId), sortable(turn)]);
    } else if (tracks.length > 0 || (running === 0 && starts.length > 0)) {
      const wakesAt = Math.min(Math.ceil(wakeTimeOf(state, summary.limits)), NEVER);
      listed = [[SLEEPING, sortable(summary.era) + sortable(wakesAt) + key]];
      summary.wakesAt = Math.min(summary.wakesAt, wakesAt);
      if (wakesAt < NEVER) summary.sleptAt = now;
    }
    if (isDeepStrictEqual(listed, state.listed)) return;
    for (const [list, position] of state.listed) lists.put(list, position, undefined);
    for (const [list, position] of listed) lists.put(list, position, key);
    state.listed = listed;
  }
}
