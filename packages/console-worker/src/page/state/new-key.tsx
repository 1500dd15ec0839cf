import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call } from "../client/api.ts";
import type { Failure } from "../client/post.ts";
import { hrefOf } from "../client/route.ts";
import { Modal } from "../shell/modal.tsx";
import { pathOf } from "../text/format.ts";

/** Leads to the editor, which creates the key only if it is still missing when it is saved. */
function NewKeyForm({ scope, onDismiss }: { scope: string | undefined; onDismiss(): void }): VNode {
  const [obstacle, setObstacle] = useState<{ text: string; href?: string }>();
  async function submit(form: HTMLFormElement): Promise<void> {
    const fields = new FormData(form);
    const target = { scope: String(fields.get("scope")), key: String(fields.get("key")) };
    const href = hrefOf("state", target);
    try {
      const { version } = await call("entry", target);
      if (version !== null) return setObstacle({ text: `${pathOf(target)} already exists.`, href });
      location.assign(href);
      onDismiss();
    } catch (error) {
      setObstacle({ text: (error as Failure).message });
    }
  }
  return (
    <Modal title="New key" verb="Continue" onSubmit={submit} onDismiss={onDismiss}>
      <label>
        Scope
        <input name="scope" defaultValue={scope} required spellcheck={false} />
      </label>
      <label>
        Key
        <input name="key" required spellcheck={false} autocomplete="off" />
      </label>
      {obstacle && (
        <p role="alert" class="bad-text">
          {obstacle.text}{" "}
          {obstacle.href && (
            <a href={obstacle.href} onClick={onDismiss}>
              Open it
            </a>
          )}
        </p>
      )}
    </Modal>
  );
}

export function NewKey({ scope }: { scope: string | undefined }): VNode {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <button type="button" onClick={() => setAsking(true)}>
        New key…
      </button>
      {isAsking && <NewKeyForm scope={scope} onDismiss={() => setAsking(false)} />}
    </>
  );
}
