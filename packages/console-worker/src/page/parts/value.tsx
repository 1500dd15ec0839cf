import type { ComponentChildren, VNode } from "preact";
import type { Excerpt } from "../../operations/excerpt.ts";
import { dateOf, size, span } from "../text/format.ts";

const SHOWN_OF_A_PART = 10_000;

export function Value({ value: { text, bytes, isWhole } }: { value: Excerpt }): VNode {
  return (
    <>
      <pre>{isWhole ? text : `${text.slice(0, SHOWN_OF_A_PART)}…`}</pre>
      {!isWhole && <p class="muted">This is the beginning of {size(bytes)}.</p>}
    </>
  );
}

/** A row of a description list, or nothing if it has nothing to say. */
export function Fact({ label, children }: { label: string; children: ComponentChildren }): VNode | null {
  return children ? (
    <>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </>
  ) : null;
}

export function When({ at, now }: { at: number; now: number }): VNode {
  return <span title={dateOf(at)}>{at - now >= 1000 ? `in ${span(at - now)}` : `${span(now - at)} ago`}</span>;
}

export function download(name: string, json: string): void {
  const href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: `${name}.json` }).click();
  URL.revokeObjectURL(href);
}
