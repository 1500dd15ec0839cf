import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Modal } from "./modal.tsx";

/** Asked before anything that cannot be taken back. */
export interface Question {
  title: string;
  consequence: string;
  /** A user's text that the question is about. */
  quote?: string;
  verb: string;
  destroysNothing?: boolean;
}

const asked = signal<Question & { resolve(isConfirmed: boolean): void }>();

function answer(isConfirmed: boolean): void {
  asked.value?.resolve(isConfirmed);
  asked.value = undefined;
}

/** `place` is the address at which the work began. If the user has left it since, the answer is no. */
export function ask(question: Question, place = location.hash): Promise<boolean> {
  if (place !== location.hash) return Promise.resolve(false);
  answer(false);
  return new Promise((resolve) => {
    asked.value = { ...question, resolve };
  });
}

export function OpenQuestion(): VNode | null {
  useEffect(() => () => answer(false), []);
  const question = asked.value;
  if (!question) return null;
  const { title, verb, consequence, quote, destroysNothing } = question;
  return (
    <Modal
      title={title}
      verb={verb}
      isDangerous={!destroysNothing}
      onSubmit={() => answer(true)}
      onDismiss={() => answer(false)}
    >
      {quote && <pre class="bad-text">{quote}</pre>}
      <p>{consequence}</p>
    </Modal>
  );
}
