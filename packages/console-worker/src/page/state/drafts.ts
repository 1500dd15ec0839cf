import { signal } from "@preact/signals";

export interface Target {
  scope: string;
  key: string;
}

/** One try at storing a text. Sending it again under the same id cannot store it twice. */
export interface Attempt {
  id: string;
  text: string;
  if_version: string | null;
}

export interface Draft {
  target: Target;
  text: string;
  /** The version that the text started from, and the only one that it may replace unasked. */
  base: string | null;
  /** Set when the text came from a file. A file that is not a download of this key may have started from anything. */
  file?: { name: string; bytes: number; isDownload: boolean };
  isSaving?: boolean;
  /** A save that got no answer, and may have been stored. */
  inDoubt?: Attempt;
  /** Why the latest save failed. `outageAt` is by `performance.now()`. */
  problem?: { text: string; outageAt?: number };
}

/** Unsaved text outlives its editor, so that following a link or being signed out loses nothing. */
export const drafts = signal<ReadonlyMap<string, Draft>>(new Map());

addEventListener("beforeunload", (event) => {
  if (drafts.value.size > 0) event.preventDefault();
});

export function idOf({ scope, key }: Target): string {
  return JSON.stringify([scope, key]);
}

export function draftOf(target: Target): Draft | undefined {
  return drafts.value.get(idOf(target));
}

export function setDraft(target: Target, draft: Omit<Draft, "target"> | undefined): void {
  const next = new Map(drafts.value);
  if (draft) next.set(idOf(target), { ...draft, target });
  else next.delete(idOf(target));
  drafts.value = next;
}

/** Does nothing if the draft has been discarded. */
export function changeDraft(target: Target, changes: Partial<Draft>): void {
  const draft = draftOf(target);
  if (draft) setDraft(target, { ...draft, ...changes });
}

/** Once an outage is over, its error gives way to what is left to do. */
export function problemOf({ problem, inDoubt }: Draft, healthyAt: number): string | undefined {
  if (!problem || healthyAt <= (problem.outageAt ?? Infinity)) return problem?.text;
  return inDoubt ? "The save was not confirmed. Saving again is safe." : "Not saved yet. You can save again now.";
}
