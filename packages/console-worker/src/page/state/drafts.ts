import { useReducer } from "preact/hooks";

export interface Target {
  scope: string;
  key: string;
}

export interface Draft {
  text: string;
  /** The version that the text started from, and the only one that it may replace. */
  base: string | null;
  /** Set when the text came from a file, which may be too large to show. */
  fileName?: string;
}

/** Unsaved text outlives its editor, so that following a link loses nothing. */
const drafts = new Map<string, Draft>();

addEventListener("beforeunload", (event) => {
  if (drafts.size > 0) event.preventDefault();
});

/** An uploaded file started from the version that was downloaded, however long ago. */
export const downloadedVersions = new Map<string, string>();

export function idOf({ scope, key }: Target): string {
  return JSON.stringify([scope, key]);
}

export function useDraft(target: Target): [Draft | undefined, (draft: Draft | undefined) => void] {
  const id = idOf(target);
  const [, redraw] = useReducer((draws: number, _: undefined) => draws + 1, 0);
  function setDraft(draft: Draft | undefined): void {
    if (draft) drafts.set(id, draft);
    else drafts.delete(id);
    redraw(undefined);
  }
  return [drafts.get(id), setDraft];
}
