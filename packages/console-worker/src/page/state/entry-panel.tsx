import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Entry } from "../../operations/state.ts";
import { useQuery } from "../client/query.ts";
import { Badge, Trouble } from "../parts/notice.tsx";
import { When } from "../parts/value.tsx";
import type { PageProps } from "../shell/page.ts";
import { legible, size } from "../text/format.ts";
import { draftOf, type Target } from "./drafts.ts";
import { Editor } from "./editor.tsx";
import { useVersions } from "./versions.ts";

function Facts({ entry: { value, expires_at }, now }: { entry: Entry; now: number }): VNode {
  if (!value) return <span class="muted">No such key. Saving creates it.</span>;
  return (
    <span class="muted">
      {size(value.bytes)} · {expires_at ? ["expires ", <When key="at" at={expires_at} now={now} />] : "never expires"}
    </span>
  );
}

export function EntryPanel({
  target,
  now,
  healthyAt,
}: Pick<PageProps, "now" | "healthyAt"> & { target: Target }): VNode {
  const query = useQuery("entry", target);
  const versions = useVersions(target, query);
  const hasDraft = draftOf(target) !== undefined;
  const panel = useRef<HTMLElement>(null);
  // Otherwise the keyboard would have the rest of the key list to cross.
  useLayoutEffect(() => panel.current?.focus(), []);
  return (
    <section ref={panel} class="card entry" aria-label="Entry" tabIndex={-1}>
      <header>
        <h2>
          <span class="muted">{legible(target.scope)} / </span>
          {legible(target.key)} {hasDraft && <Badge tone="warning">Unsaved</Badge>}
        </h2>
        {versions.latest && <Facts entry={versions.latest} now={now} />}
      </header>
      <Trouble error={query.error} />
      {versions.latest || hasDraft ? (
        <Editor target={target} healthyAt={healthyAt} {...versions} />
      ) : (
        !query.error && <p class="loading">Loading…</p>
      )}
    </section>
  );
}
