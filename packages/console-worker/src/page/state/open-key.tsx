import type { TargetedSubmitEvent, VNode } from "preact";
import { useState } from "preact/hooks";
import { hrefOf } from "../client/route.ts";
import { Modal } from "../shell/modal.tsx";

/** Leads to the editor, which creates the key only if it is still missing when it is saved. */
export function OpenKey({ scope }: { scope: string | undefined }): VNode {
  const [isAsking, setAsking] = useState(false);
  function submit(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    location.assign(hrefOf("state", { scope: String(form.get("scope")), key: String(form.get("key")) }));
    setAsking(false);
  }
  return (
    <>
      <button type="button" onClick={() => setAsking(true)}>
        New key…
      </button>
      {isAsking && (
        <Modal title="New key" onDismiss={() => setAsking(false)}>
          <form onSubmit={submit}>
            <label>
              Scope
              <input name="scope" defaultValue={scope} required spellcheck={false} />
            </label>
            <label>
              Key
              <input name="key" required spellcheck={false} autocomplete="off" />
            </label>
            <div class="actions">
              <button type="button" onClick={() => setAsking(false)}>
                Go back
              </button>
              <button type="submit" class="primary">
                Continue
              </button>
            </div>
          </form>
        </Modal>
      )}
    </>
  );
}
