import { signal } from "@preact/signals";
import pRetry from "p-retry";
import type { Entry } from "../../operations/state.ts";
import { call } from "../client/api.ts";
import { type Failure, PATIENCE_MS } from "../client/post.ts";
import { refresh } from "../client/query.ts";
import { ask } from "../shell/question.tsx";
import { tell } from "../shell/report.tsx";
import { pathOf } from "../text/format.ts";
import { type Attempt, changeDraft, draftOf, idOf, setDraft, type Target } from "./drafts.ts";
import { copiedVersion, rememberCopy } from "./origins.ts";

/** A large value gets the time that a slow link needs for it. */
const CHARACTERS_PER_MS = 50;

/** Tells the key's editor, which may have been closed and opened meanwhile, that a new version is the user's own. */
export const lastSave = signal<{ id: string; version: string | null }>();

/** `randomUUID` is missing from a page that another machine serves over plain HTTP. */
function newId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** Repeats a save whose outcome is unknown, which the engine then recognises by its id. */
async function send(target: Target, attempt: Attempt, may_alter: boolean): Promise<Entry> {
  const deadline = AbortSignal.timeout(Math.ceil(PATIENCE_MS + attempt.text.length / CHARACTERS_PER_MS));
  return pRetry(() => call("save", { ...target, ...attempt, may_alter }, deadline), {
    retries: 3,
    minTimeout: 100,
    onFailedAttempt: ({ error }) => void ((error as Failure).isInDoubt && changeDraft(target, { inDoubt: attempt })),
    shouldRetry: ({ error }) => (error as Failure).isInDoubt && !deadline.aborted,
  });
}

/** Whatever was typed after the save began stays a draft, on top of the version that was saved. */
function markSaved(target: Target, { text, if_version }: Attempt, version: string | null): void {
  const draft = draftOf(target);
  lastSave.value = { id: idOf(target), version };
  if (copiedVersion(target) === if_version) rememberCopy(target, version);
  if (draft?.text === text) setDraft(target, undefined);
  else if (draft?.base === if_version) changeDraft(target, { base: version });
  changeDraft(target, { inDoubt: undefined, problem: undefined });
  tell(`Saved ${pathOf(target)}.`);
}

async function sendAsking(target: Target, attempt: Attempt): Promise<Entry | undefined> {
  try {
    return await send(target, attempt, false);
  } catch (error) {
    const { code, message: consequence } = error as Failure;
    if (code !== "WOULD_ALTER") throw error;
    const title = `${pathOf(target)} cannot be stored as it is written`;
    return (await ask({ title, consequence, verb: "Save anyway" })) ? send(target, attempt, true) : undefined;
  }
}

/** Stores the draft in place of this version, and gives what was stored. It goes on if the editor is closed. */
export async function saveDraft(target: Target, if_version: string | null): Promise<Entry | undefined> {
  const draft = draftOf(target);
  if (!draft || draft.isSaving) return undefined;
  const { text, inDoubt } = draft;
  const isRepeat = inDoubt?.text === text && inDoubt.if_version === if_version;
  const attempt = isRepeat ? inDoubt : { id: newId(), text, if_version };
  changeDraft(target, { isSaving: true, problem: undefined, base: if_version });
  tell(undefined);
  try {
    const stored = await sendAsking(target, attempt);
    if (stored) markSaved(target, attempt, stored.version);
    return stored;
  } catch (error) {
    const { message, isOutage } = error as Failure;
    const verdict = isOutage && draftOf(target)?.inDoubt ? "It is not known whether this was saved." : "Not saved.";
    changeDraft(target, {
      problem: { text: `${verdict} ${message}`, outageAt: isOutage ? performance.now() : undefined },
    });
    return undefined;
  } finally {
    changeDraft(target, { isSaving: false });
    refresh();
  }
}

/** For a key that has changed after a save that got no answer: finds out whether that save was the change. */
export async function settleDoubt(target: Target, attempt: Attempt): Promise<void> {
  const { version } = await call("saved_version", { ...target, id: attempt.id });
  if (draftOf(target)?.inDoubt !== attempt) return;
  if (version) markSaved(target, attempt, version);
  else changeDraft(target, { inDoubt: undefined, problem: undefined });
}
