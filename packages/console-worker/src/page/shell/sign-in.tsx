import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { isSignOutUnconfirmed, signIn } from "../client/pass.ts";
import type { Failure } from "../client/post.ts";
import { refresh } from "../client/query.ts";
import { Modal } from "./modal.tsx";

export function SignIn({ onDismiss }: { onDismiss?(): void }): VNode {
  const [problem, setProblem] = useState("");
  function submit(form: HTMLFormElement): void {
    const token = String(new FormData(form).get("token"));
    form.reset();
    signIn(token).then(
      () => {
        onDismiss?.();
        refresh();
      },
      ({ code, message }: Failure) =>
        setProblem(code === "TOKEN_MISSING" ? "That is not this engine's token." : message),
    );
  }
  return (
    <Modal title="This engine needs its token" verb="Sign in" onSubmit={submit} onDismiss={onDismiss}>
      <p>
        It is the one that workers connect with: <code>III_TOKEN</code>, or <code>token</code> in the config.
      </p>
      <label>
        Token
        <input name="token" type="password" autocomplete="current-password" required />
      </label>
      <p role="alert" class="bad-text">
        {problem}
      </p>
      {isSignOutUnconfirmed.value && (
        <p role="alert" class="bad-text">
          The engine has not confirmed that you are signed out. Leave this page open, and it keeps trying.
        </p>
      )}
    </Modal>
  );
}
