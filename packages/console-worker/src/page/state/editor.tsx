import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Entry } from "../../operations/state.ts";
import { call, type Failure } from "../client/api.ts";
import { size } from "../parts/format.ts";
import { Notice } from "../parts/notice.tsx";
import { download, Value } from "../parts/value.tsx";
import { Action, type Question, useAction } from "../shell/actions.tsx";
import { downloadedVersions, idOf, type Target, useDraft } from "./drafts.ts";

const OVERWRITE: Question = {
  title: "Overwrite the other change?",
  consequence: "Your text replaces what was stored while you were editing. This cannot be undone.",
  verb: "Overwrite",
};
const DROP_EDITS: Question = {
  title: "Discard your edits?",
  consequence: "Your text is replaced by the stored value.",
  verb: "Discard edits",
};

function Conflict({ entry: { value } }: { entry: Entry }): VNode {
  return (
    <Notice tone="warning" title={`This key ${value ? "changed" : "was deleted or expired"} while you were editing`}>
      <p>
        Your text is kept, and is not saved.{" "}
        {value ? "It now holds:" : "Overwriting creates it again, with no lifetime."}
      </p>
      {value && <Value value={value} />}
    </Notice>
  );
}

export function Editor({ target, entry: read, readAt }: { target: Target; entry: Entry; readAt: number }): VNode {
  const [draft, setDraft] = useDraft(target);
  const [problem, setProblem] = useState("");
  /** What a save led to, until the next reading arrives. */
  const [saved, setSaved] = useState<{ at: number; entry: Entry }>();
  const [act, isBusy] = useAction();
  const filePicker = useRef<HTMLInputElement>(null);
  const entry = saved && saved.at > readAt ? saved.entry : read;
  const { value, version } = entry;
  const hasConflict = draft !== undefined && draft.base !== version && !isBusy;
  const isEditable = draft ? !draft.fileName : (value?.isWhole ?? true);

  function edit(text: string, fileName?: string): void {
    setProblem("");
    const base = draft ? draft.base : (fileName && downloadedVersions.get(idOf(target))) || version;
    setDraft(text === (value?.text ?? "") ? undefined : { text, fileName, base });
  }

  async function store(): Promise<string | undefined> {
    if (!draft) return undefined;
    try {
      // After a conflict, this is the version that was on the screen when the user chose to overwrite it.
      const stored = await call("save", { ...target, text: draft.text, if_version: version });
      setSaved({ at: performance.now(), entry: stored });
    } catch (error) {
      const { code, message } = error as Failure;
      setProblem(code === "VERSION_CONFLICT" ? "Not saved: the key had just changed." : message);
      return undefined;
    }
    downloadedVersions.delete(idOf(target));
    await dropEdits();
    return "Saved.";
  }

  const save = (): Promise<void> => act(store, hasConflict ? OVERWRITE : undefined);
  async function dropEdits(): Promise<undefined> {
    setDraft(undefined);
    setProblem("");
  }
  async function remove(): Promise<string> {
    await call("delete", { ...target, if_version: String(version) });
    return "Deleted the key.";
  }
  async function saveToFile(): Promise<undefined> {
    const whole = await call("value", target);
    downloadedVersions.set(idOf(target), whole.version);
    download(target.key, whole.text);
  }
  async function upload(input: HTMLInputElement): Promise<void> {
    const file = input.files?.[0];
    if (file) edit(await file.text(), `${file.name} (${size(file.size)})`);
    input.value = "";
  }

  return (
    <div class="body">
      {isEditable ? (
        <textarea
          aria-label="Value as JSON"
          placeholder={'{ "any": "JSON" }'}
          spellcheck={false}
          readOnly={isBusy}
          value={draft?.text ?? value?.text ?? ""}
          onInput={({ currentTarget }) => edit(currentTarget.value)}
          onKeyDown={({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && save()}
        />
      ) : draft ? (
        <Notice tone="quiet" title={`Saving stores ${draft.fileName}`} />
      ) : (
        value && (
          <>
            <Value value={value} />
            <p>It is too large to edit here. Download it, change it, and upload it.</p>
          </>
        )
      )}
      <div role="alert" class="stack">
        {problem && <p class="bad-text">{problem}</p>}
        {hasConflict && <Conflict entry={entry} />}
      </div>
      <div class="actions">
        <button type="button" class="primary" aria-disabled={!draft || isBusy} title="Ctrl+Enter" onClick={save}>
          {hasConflict ? "Overwrite…" : "Save"}
        </button>
        {draft && (
          <Action question={DROP_EDITS} work={dropEdits}>
            Discard edits…
          </Action>
        )}
        <span class="gap" />
        {value && <Action work={saveToFile}>Download</Action>}
        <button type="button" onClick={() => filePicker.current?.click()}>
          Upload
        </button>
        <input ref={filePicker} type="file" hidden onChange={({ currentTarget }) => upload(currentTarget)} />
        {value && (
          <Action
            work={remove}
            question={{
              title: `Delete ${target.key}?`,
              consequence: `It is removed from ${target.scope}, and its triggers fire. This cannot be undone.`,
              verb: "Delete",
            }}
          >
            Delete…
          </Action>
        )}
      </div>
    </div>
  );
}
