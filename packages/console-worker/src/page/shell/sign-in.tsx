import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Failure, signIn } from "../client/api.ts";
import { refresh } from "../client/query.ts";
import { Modal } from "./modal.tsx";

/** Covers the page instead of replacing it, so that an engine's restart costs nobody their unsaved text. */
export function SignIn(): VNode {
  const [problem, setProblem] = useState("");
  function submit(fields: FormData): void {
    signIn(String(fields.get("token"))).then(refresh, ({ code, message }: Failure) =>
      setProblem(code === "TOKEN_MISSING" ? "That is not this engine's token." : message),
    );
  }
  return (
    <Modal title="This engine needs its token" verb="Sign in" onSubmit={submit}>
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
    </Modal>
  );
}
