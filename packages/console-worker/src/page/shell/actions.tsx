import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Failure } from "../client/post.ts";
import { refresh } from "../client/query.ts";
import { type Report, tell } from "./report.tsx";

interface ActionProps {
  /** Gives the report of its outcome, if it needs one. */
  work(): Promise<Report | string | undefined>;
  isDangerous?: boolean;
  label?: string;
  children: ComponentChildren;
}

function reportOf({ message, isInDoubt, isOutage }: Failure): Report {
  const text = isInDoubt ? `${message} Check whether this took effect.` : message;
  return { text, tone: "bad", outageAt: isOutage ? performance.now() : undefined };
}

/** A button that runs its work once at a time, reports how it went, and brings the page up to date. */
export function Action({ work, isDangerous, label, children }: ActionProps): VNode {
  const [isBusy, setBusy] = useState(false);
  async function act(): Promise<void> {
    if (isBusy) return;
    setBusy(true);
    tell(undefined);
    tell(await work().catch(reportOf));
    setBusy(false);
    refresh();
  }
  return (
    <button
      type="button"
      class={isDangerous ? "danger" : undefined}
      aria-label={label}
      aria-disabled={isBusy}
      onClick={act}
    >
      {children}
    </button>
  );
}
