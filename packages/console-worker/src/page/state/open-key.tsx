import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { hrefOf } from "../client/route.ts";
import { Modal } from "../shell/modal.tsx";

/** Leads to the editor, which creates the key only if it is still missing when it is saved. */
export function OpenKey({ scope }: { scope: string | undefined }): VNode {
  const [isAsking, setAsking] = useState(false);
  function submit(form: FormData): void {
    location.assign(hrefOf("state", { scope: String(form.get("scope")), key: String(form.get("key")) }));
    setAsking(false);
  }
  return (
    <>
      <button type="button" onClick={() => setAsking(true)}>
        New key…
      </button>
      {isAsking && (
        <Modal title="New key" verb="Continue" onSubmit={submit} onDismiss={() => setAsking(false)}>
          <label>
            Scope
            <input name="scope" defaultValue={scope} required spellcheck={false} />
          </label>
          <label>
            Key
            <input name="key" required spellcheck={false} autocomplete="off" />
          </label>
        </Modal>
      )}
    </>
  );
}
