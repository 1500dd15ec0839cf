import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

interface ModalProps {
  title: string;
  /** Without it, the dialog cannot be dismissed. */
  onDismiss?(): void;
  children: ComponentChildren;
}

/** The browser's own dialog, which holds the focus and gives it back. */
export function Modal({ title, onDismiss, children }: ModalProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  const onClose = (): void => {
    if (dialog.current?.isConnected) onDismiss ? onDismiss() : dialog.current.showModal();
  };
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose}>
      <h2 id={titleId}>{title}</h2>
      {children}
    </dialog>
  );
}
