import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Entry } from "../../operations/state.ts";
import { useQuery } from "../client/query.ts";
import { nameOrBlank, size } from "../parts/format.ts";
import { Loaded } from "../parts/notice.tsx";
import { When } from "../parts/value.tsx";
import type { Target } from "./drafts.ts";
import { Editor } from "./editor.tsx";

function Facts({ entry: { value, expires_at }, now }: { entry: Entry; now: number }): VNode {
  if (!value) return <span class="muted">No such key. Saving creates it.</span>;
  return (
    <span class="muted">
      {size(value.bytes)} · {expires_at ? ["expires ", <When key="at" at={expires_at} now={now} />] : "never expires"}
    </span>
  );
}

export function EntryPanel({ target, now }: { target: Target; now: number }): VNode {
  const query = useQuery("entry", target);
  const panel = useRef<HTMLElement>(null);
  // Otherwise the keyboard would have the rest of the key list to cross.
  useLayoutEffect(() => panel.current?.focus(), []);
  return (
    <section ref={panel} class="card entry" aria-label="Entry" tabIndex={-1}>
      <header>
        <h2>{nameOrBlank(target.key)}</h2>
        {query.data && <Facts entry={query.data} now={now} />}
      </header>
      <Loaded query={query}>{(entry) => <Editor target={target} entry={entry} readAt={query.askedAt ?? 0} />}</Loaded>
    </section>
  );
}
