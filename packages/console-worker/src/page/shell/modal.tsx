import type { ComponentChildren, TargetedSubmitEvent, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

interface ModalProps {
  title: string;
  /** The label of the button that submits it. */
  verb: string;
  isDangerous?: boolean;
  onSubmit(form: HTMLFormElement): void;
  /** Without it, the dialog cannot be dismissed. */
  onDismiss?(): void;
  children: ComponentChildren;
}

/** The browser's own dialog, which holds the focus and gives it back. */
export function Modal({ title, verb, isDangerous, onSubmit, onDismiss, children }: ModalProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  // A question is about the page on which it was asked. Back and Forward leave that page.
  useLayoutEffect(() => {
    const leave = (): void => onDismiss?.();
    addEventListener("popstate", leave);
    return () => removeEventListener("popstate", leave);
  }, [onDismiss]);
  const onClose = (): void => {
    if (dialog.current?.isConnected) onDismiss ? onDismiss() : dialog.current.showModal();
  };
  function submit(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    onSubmit(event.currentTarget);
  }
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose}>
      <h2 id={titleId}>{title}</h2>
      <form method="post" onSubmit={submit}>
        {children}
        <div class="actions">
          {onDismiss && (
            <button type="button" onClick={onDismiss}>
              Go back
            </button>
          )}
          <button type="submit" class={isDangerous ? "primary danger" : "primary"}>
            {verb}
          </button>
        </div>
      </form>
    </dialog>
  );
}
