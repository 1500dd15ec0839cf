import type { KeyLimits } from "./jobs.ts";
import type { Admission } from "./rows.ts";

/** Stands for a time that never comes. Unlike Infinity, it is JSON. */
export const NEVER: number = Number.MAX_SAFE_INTEGER;

/** Starts within one such part of a rate limit's span count from the last of them, which bounds a key's size. */
const PARTS_OF_SPAN = 64;

/** A key's jobs of one function that wait only for its turn. None lies below `floor` in their list. */
export interface Track {
  functionId: string;
  jobs: number;
  floor: string;
}

/** What is stored about a key, for as long as it has a track, a running job or a start that still counts. */
export interface KeyState {
  /** Lower goes first. It is renewed with each job that starts. */
  turn: number;
  running: number;
  tracks: Track[];
  /** Oldest first. */
  starts: Admission[];
  /** The lists and positions at which it stands. */
  listed: [list: string, position: string][];
}

/** Forgets the starts that no longer count. Those that a clock set back has left in the future count from now. */
export function age(key: KeyState, { rateLimit }: KeyLimits, now: number): void {
  key.starts = key.starts
    .filter(([at]) => rateLimit && at + rateLimit.perMs > now)
    .map(([at, jobs]) => [Math.min(at, now), jobs]);
}

export function countStart({ starts }: KeyState, { rateLimit }: KeyLimits, now: number): void {
  if (!rateLimit) return;
  const partOf = (time: number): number => Math.floor((time * PARTS_OF_SPAN) / rateLimit.perMs);
  const last = starts.at(-1);
  const merged = last && partOf(last[0]) === partOf(now) ? starts.pop() : undefined;
  starts.push([now, (merged?.[1] ?? 0) + 1]);
}

function rateRoom({ starts }: KeyState, { rateLimit }: KeyLimits): number {
  return starts.reduce((room, [, jobs]) => room - jobs, rateLimit?.max ?? Infinity);
}

/** How many more of its jobs may start now. */
export function roomOf(key: KeyState, limits: KeyLimits): number {
  return Math.min((limits.concurrency ?? Infinity) - key.running, rateRoom(key, limits));
}

/** For a key that takes no turns: when time alone may give it room, or let it be forgotten. */
export function wakeTimeOf(key: KeyState, limits: KeyLimits): number {
  const isQuiet = key.tracks.length + key.running === 0;
  const start = isQuiet ? key.starts.at(-1) : rateRoom(key, limits) > 0 ? undefined : key.starts[0];
  return start ? start[0] + (limits.rateLimit?.perMs ?? 0) : NEVER;
}
