import { useEffect, useRef, useState } from "preact/hooks";
import type { Entry } from "../../operations/state.ts";
import type { Query } from "../client/query.ts";
import { draftOf, idOf, type Target } from "./drafts.ts";
import { lastSave, settleDoubt } from "./saving.ts";

export interface Versions {
  /** What the editor starts from. Only the user replaces it, so nobody builds on a change that they have not seen. */
  shown?: Entry;
  /** What is stored, as far as the page knows. */
  latest?: Entry;
  /** Shows what the user has just written, or else the latest. */
  show(written?: Entry): void;
}

export function useVersions(target: Target, { data: read, askedAt = 0 }: Query<Entry>): Versions {
  /** It is newer than any reading that was asked for before it. */
  const [written, setWritten] = useState<{ at: number; entry: Entry }>();
  const latest = written && written.at > askedAt ? { expires_at: read?.expires_at, ...written.entry } : read;
  const [, redraw] = useState({});
  const shown = useRef(latest);
  const draft = draftOf(target);
  const isOwnWrite = lastSave.value?.id === idOf(target) && lastSave.value.version === latest?.version;
  if (!shown.current || isOwnWrite) shown.current = latest;

  const doubt = !draft?.isSaving && read && read.version !== draft?.inDoubt?.if_version ? draft?.inDoubt : undefined;
  // A failure is left to the next reading.
  useEffect(() => void (doubt && settleDoubt(target, doubt).catch(() => {})), [doubt, askedAt]);

  function show(entry?: Entry): void {
    shown.current = entry ?? latest;
    if (entry) setWritten({ at: performance.now(), entry });
    else redraw({});
  }
  return { shown: shown.current, latest, show };
}
