import type { RunAddress } from "@iii-ts/core/protocol";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { call } from "../client/api.ts";
import { type Failure, longPatience } from "../client/post.ts";
import { refresh } from "../client/query.ts";
import { download } from "../parts/value.tsx";
import { Action } from "../shell/actions.tsx";
import { Modal } from "../shell/modal.tsx";
import { ask } from "../shell/question.tsx";
import { type Report, tell } from "../shell/report.tsx";
import { counted, legible } from "../text/format.ts";

interface Props {
  address: RunAddress;
}

function subjectOf({ workflow, id }: RunAddress): string {
  return `run ${legible(id)} of ${legible(workflow)}`;
}

export function CancelRun({ address }: Props): VNode {
  async function work(): Promise<Report | string | undefined> {
    const isConfirmed = await ask({
      title: `Cancel ${subjectOf(address)}?`,
      consequence: "Its steps, jobs and children are stopped, and then its undos run.",
      verb: "Cancel run",
    });
    if (!isConfirmed) return undefined;
    const { cancelled } = await call("cancel_run", address);
    return cancelled ? `Cancelled ${subjectOf(address)}.` : { text: "That run had already ended.", tone: "warning" };
  }
  return (
    <Action work={work} isDangerous>
      Cancel run…
    </Action>
  );
}

export function ResumeRun({ address }: Props): VNode {
  async function work(): Promise<Report | string> {
    const { resumed } = await call("resume_run", address);
    return resumed ? `Resumed ${subjectOf(address)}.` : { text: "That run was no longer paused.", tone: "warning" };
  }
  return <Action work={work}>Resume</Action>;
}

export function ResumeAll({ workflow }: { workflow: string }): VNode {
  async function work(): Promise<Report | string> {
    const resumed = await call("resume_runs", { workflow }, longPatience());
    if (resumed === 0) return { text: "No run was paused any more.", tone: "warning" };
    return `Resumed ${counted(resumed, "run")} of ${legible(workflow)}.`;
  }
  return <Action work={work}>Resume all paused</Action>;
}

export function RestartRun({ address, from }: Props & { from?: string }): VNode {
  async function work(): Promise<string | undefined> {
    const steps = from === undefined ? "All its steps" : "That step, the later ones and any that were undone";
    const isConfirmed = await ask({
      title: `Restart ${subjectOf(address)}${from === undefined ? "" : ` from ${legible(from)}`}?`,
      consequence: `${steps} run again with new keys, so their effects happen again. Its unread signals are dropped.`,
      verb: "Restart",
    });
    if (!isConfirmed) return undefined;
    await call("restart_run", { ...address, from }, longPatience());
    return `Restarted ${subjectOf(address)}.`;
  }
  return (
    <Action work={work} isDangerous>
      {from === undefined ? "Restart…" : "Restart from this step…"}
    </Action>
  );
}

export function DownloadRun({ address }: Props): VNode {
  const work = async (): Promise<undefined> =>
    void download(address.id, await call("whole_run", address, longPatience()));
  return <Action work={work}>Download</Action>;
}

interface SignalProps extends Props {
  /** The names that the run waits for. */
  awaited: string[];
}

function SignalForm({ address, awaited, onDismiss }: SignalProps & { onDismiss(): void }): VNode {
  // One key for the life of the form, so that sending again after a lost answer delivers once.
  const [idempotency_key] = useState(() => crypto.getRandomValues(new Uint32Array(4)).join("-"));
  const [name, setName] = useState(awaited[0] ?? "");
  const [obstacle, setObstacle] = useState<string>();
  const isSending = useRef(false);
  async function submit(form: HTMLFormElement): Promise<void> {
    if (isSending.current) return;
    isSending.current = true;
    try {
      const text = String(new FormData(form).get("data"));
      const { duplicate } = await call("signal_run", { ...address, name, text, idempotency_key });
      tell(
        duplicate
          ? { text: "The first try had arrived, so nothing more was sent.", tone: "warning" }
          : `Sent ${legible(name)} to ${subjectOf(address)}.`,
      );
      onDismiss();
    } catch (error) {
      const { message, isInDoubt } = error as Failure;
      const text = isInDoubt
        ? `${message} The signal may have arrived. Sending it again from this form delivers it once.`
        : message;
      if (form.isConnected) setObstacle(text);
      else tell({ text: `The signal for ${subjectOf(address)}: ${message}`, tone: "bad" });
    }
    isSending.current = false;
    refresh();
  }
  return (
    <Modal title={`Signal ${subjectOf(address)}`} verb="Send" onSubmit={submit} onDismiss={onDismiss}>
      <label>
        Name
        <input
          value={name}
          onInput={({ currentTarget }) => setName(currentTarget.value)}
          list="awaited"
          required
          spellcheck={false}
          autocomplete="off"
        />
      </label>
      <datalist id="awaited">
        {awaited.map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
      <p class="muted">
        {name && !awaited.includes(name) && "The run is not waiting for this name, and keeps the signal until it does."}
      </p>
      <label>
        Data, as JSON
        <textarea name="data" class="short" placeholder="None" spellcheck={false} />
      </label>
      <p role="alert" class="bad-text">
        {obstacle}
      </p>
    </Modal>
  );
}

/** An open form outlasts the run's end, so that what was typed does not vanish without a word. */
export function SignalRun({ hasEnded, ...props }: SignalProps & { hasEnded: boolean }): VNode {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      {!hasEnded && (
        <button type="button" onClick={() => setAsking(true)}>
          Signal…
        </button>
      )}
      {isAsking && <SignalForm {...props} onDismiss={() => setAsking(false)} />}
    </>
  );
}
