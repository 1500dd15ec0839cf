import type { ComponentChildren, VNode } from "preact";
import type { Failure } from "../client/post.ts";
import type { Query } from "../client/query.ts";

export type Tone = "good" | "active" | "quiet" | "warning" | "bad";

interface NoticeProps {
  tone: Tone;
  title: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Notice({ tone, title, actions, children }: NoticeProps): VNode {
  return (
    <div class={`notice ${tone}`}>
      <div class="notice-text">
        <strong>{title}</strong>
        {children}
      </div>
      {actions && <div class="actions">{actions}</div>}
    </div>
  );
}

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

/** The shell reports these once, for the whole page. */
const REPORTED_ABOVE = ["UNREACHABLE", "TOKEN_MISSING", "PASS_UNCHECKED"];

interface TroubleProps {
  error: Failure | undefined;
  /** What still works on a backend that lacks the feature. */
  instead?: ComponentChildren;
}

export function Trouble({ error, instead }: TroubleProps): VNode | null {
  if (!error || REPORTED_ABOVE.includes(error.code)) return null;
  if (error.code === "function_not_found") {
    return (
      <Empty title="This engine does not run the worker for this">
        <p>
          Add <code>iii-state</code> for state, <code>iii-queue</code> for queues, or <code>iii-workflow</code> for
          workflows, to <code>workers</code> in its config.
        </p>
      </Empty>
    );
  }
  if (error.code === "UNSUPPORTED") {
    return (
      <Empty title="This backend cannot show that">
        <p>{error.message}</p>
        {instead && <p>{instead}</p>}
      </Empty>
    );
  }
  return (
    <Notice tone="bad" title={error.isOutage ? "This could not be read. Trying again…" : "This cannot be shown"}>
      <p>{error.message}</p>
    </Notice>
  );
}

interface LoadedProps<Data> extends Pick<TroubleProps, "instead"> {
  query: Query<Data>;
  children(data: Data): ComponentChildren;
}

/** Shows the latest answer, under the reason why there is no newer one. */
export function Loaded<Data>({ query: { data, error }, instead, children }: LoadedProps<Data>): VNode {
  return (
    <>
      <Trouble error={error} instead={instead} />
      {data === undefined ? !error && <p class="loading">Loading…</p> : children(data)}
    </>
  );
}
