import type { TargetedClipboardEvent, VNode } from "preact";
import { useRef } from "preact/hooks";
import { ROOM } from "../../operations/room.ts";
import type { Entry } from "../../operations/state.ts";
import { call } from "../client/api.ts";
import { longPatience } from "../client/post.ts";
import { Notice } from "../parts/notice.tsx";
import { download, Value } from "../parts/value.tsx";
import { Action } from "../shell/actions.tsx";
import { ask, type Question } from "../shell/question.tsx";
import { pathOf, size } from "../text/format.ts";
import { type Draft, draftOf, problemOf, setDraft, type Target } from "./drafts.ts";
import { copiedVersion, downloadName, originOfFile, rememberCopy } from "./origins.ts";
import { saveDraft } from "./saving.ts";
import type { Versions } from "./versions.ts";

const OVERWRITE: Question = {
  title: "Overwrite the other change?",
  consequence: "Your text started from an earlier value, and replaces what was stored since. This cannot be undone.",
  verb: "Overwrite",
};
const FOREIGN_FILE: Question = {
  title: "Replace the value with this file?",
  consequence:
    "The file's name does not show which version it started from, so it may lack changes that were stored since. This cannot be undone.",
  verb: "Replace",
};

function dropEdits(successor: string): Question {
  return { title: "Discard your edits?", consequence: `Your text is replaced by ${successor}.`, verb: "Discard edits" };
}

function Changed({ latest: { value }, hasDraft, onShow }: { latest: Entry; hasDraft: boolean; onShow(): void }): VNode {
  const what = value ? "changed" : "was deleted or expired";
  const show = (
    <button type="button" onClick={onShow}>
      Show the latest
    </button>
  );
  return (
    <Notice
      tone="warning"
      title={`This key ${what} ${hasDraft ? "after your text was taken from it" : "after you opened it"}`}
      actions={!hasDraft && show}
    >
      {hasDraft && (
        <p>Your text is kept, and is not saved. {!value && "Overwriting creates the key again, with no lifetime."}</p>
      )}
      {value && <p>It now holds:</p>}
      {value && <Value value={value} />}
    </Notice>
  );
}

function FileNotice({ file, text }: { file: NonNullable<Draft["file"]>; text: string }): VNode {
  return (
    <Notice tone="quiet" title={`Saving stores ${file.name} (${size(file.bytes)})`}>
      {text.length > ROOM.page && <Value value={{ text, bytes: file.bytes, isWhole: false }} />}
    </Notice>
  );
}

interface EditorProps extends Versions {
  target: Target;
  healthyAt: number;
}

/** Without `latest`, the key could not be read, and there is only the draft. */
export function Editor({ target, shown, latest, show, healthyAt }: EditorProps): VNode {
  const draft = draftOf(target);
  const filePicker = useRef<HTMLInputElement>(null);
  const pastedBase = useRef<string | undefined>(undefined);
  const base = draft ? draft.base : (shown?.version ?? null);
  const isOutdated = latest !== undefined && latest.version !== base && !draft?.isSaving && !draft?.inDoubt;
  const isEditable = draft ? !draft.file || draft.text.length <= ROOM.page : (shown?.value?.isWhole ?? true);
  const problem = draft && problemOf(draft, healthyAt);

  function edit(text: string): void {
    const isUnchanged = shown && text === (shown.value?.text ?? "") && !draft?.isSaving && !draft?.inDoubt;
    setDraft(
      target,
      isUnchanged ? undefined : { ...draft, text, base: pastedBase.current ?? base, problem: undefined },
    );
    pastedBase.current = undefined;
  }
  function paste({
    currentTarget: { value, selectionStart, selectionEnd },
  }: TargetedClipboardEvent<HTMLTextAreaElement>): void {
    const replacesAll = (value.slice(0, selectionStart) + value.slice(selectionEnd)).trim() === "";
    if (replacesAll) pastedBase.current = copiedVersion(target);
  }
  async function upload(input: HTMLInputElement): Promise<void> {
    const file = input.files?.[0];
    const text = await file?.text();
    input.value = "";
    if (!file || text === undefined || !shown || !latest) return;
    if (draftOf(target) && !(await ask(dropEdits(file.name)))) return;
    setDraft(target, { isSaving: draftOf(target)?.isSaving, text, ...originOfFile(file, shown, latest) });
  }

  async function save(): Promise<void> {
    if (!draft || draft.isSaving) return;
    const isForeign = draft.file?.isDownload === false && base !== null;
    const question = isOutdated ? OVERWRITE : isForeign && FOREIGN_FILE;
    if (question && !(await ask(question))) return;
    // After a conflict, this is the version that was on the screen when the user chose to overwrite it.
    const stored = await saveDraft(target, isOutdated ? latest.version : base);
    if (stored) show(stored);
  }
  async function discard(): Promise<undefined> {
    if (!(await ask(dropEdits("the stored value")))) return;
    setDraft(target, undefined);
    show();
  }
  async function remove(): Promise<string | undefined> {
    const consequence = "The key is removed, and its triggers fire. This cannot be undone.";
    if (!(await ask({ title: `Delete ${pathOf(target)}?`, consequence, verb: "Delete" }))) return undefined;
    await call("delete", { ...target, if_version: String(latest?.version) });
    show({ version: null });
    return `Deleted ${pathOf(target)}.`;
  }
  async function saveToFile(): Promise<undefined> {
    const { text, stamp } = await call("value", target, longPatience());
    download(downloadName(target, stamp), text);
  }

  return (
    <div class="body" onCopy={() => rememberCopy(target, base)} onCut={() => rememberCopy(target, base)}>
      {draft?.file && <FileNotice file={draft.file} text={draft.text} />}
      {isEditable && (
        <textarea
          aria-label="Value as JSON"
          placeholder={'{ "any": "JSON" }'}
          spellcheck={false}
          value={draft?.text ?? shown?.value?.text ?? ""}
          onPaste={paste}
          onInput={({ currentTarget }) => edit(currentTarget.value)}
          onKeyDown={({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && save()}
        />
      )}
      {!isEditable && !draft && shown?.value && (
        <>
          <Value value={shown.value} />
          <p>It is too large to edit here. Download it, change it, and upload it under the same name.</p>
        </>
      )}
      <div role="alert" class="stack">
        {problem && <p class="bad-text">{problem}</p>}
        {isOutdated && <Changed latest={latest} hasDraft={draft !== undefined} onShow={() => show()} />}
      </div>
      <div class="actions">
        <button
          type="button"
          class="primary"
          aria-disabled={!draft || draft.isSaving}
          title="Ctrl+Enter"
          onClick={save}
        >
          {draft?.isSaving ? "Saving…" : draft && isOutdated ? "Overwrite…" : "Save"}
        </button>
        {draft && !draft.isSaving && (
          <Action work={discard} isDangerous>
            Discard edits…
          </Action>
        )}
        <span class="gap" />
        {latest?.value && <Action work={saveToFile}>Download</Action>}
        {latest && (
          <button type="button" onClick={() => filePicker.current?.click()}>
            Upload
          </button>
        )}
        <input ref={filePicker} type="file" hidden onChange={({ currentTarget }) => upload(currentTarget)} />
        {latest?.value && (
          <Action work={remove} isDangerous>
            Delete…
          </Action>
        )}
      </div>
    </div>
  );
}
