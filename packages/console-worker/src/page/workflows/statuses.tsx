import type { HistoryEntry, RunStatus } from "@iii-ts/core/protocol";
import type { VNode } from "preact";
import { Badge, type Tone } from "../parts/notice.tsx";

export const RUN_STATUSES: readonly RunStatus[] = ["running", "waiting", "paused", "done", "failed", "cancelled"];

export const STATUSES: Record<HistoryEntry["status"], { label: string; tone: Tone }> = {
  running: { label: "Running", tone: "active" },
  waiting: { label: "Waiting", tone: "active" },
  paused: { label: "Paused", tone: "bad" },
  done: { label: "Done", tone: "good" },
  failed: { label: "Failed", tone: "bad" },
  cancelled: { label: "Cancelled", tone: "quiet" },
  timed_out: { label: "Timed out", tone: "warning" },
  withdrawn: { label: "Withdrawn", tone: "quiet" },
};

export function RunBadge({ run: { status, cancelling } }: { run: { status: RunStatus; cancelling?: true } }): VNode {
  const { label, tone } =
    cancelling && status !== "paused" ? ({ label: "Cancelling", tone: "warning" } as const) : STATUSES[status];
  return <Badge tone={tone}>{label}</Badge>;
}

/** `text` is a count as the engine words it. */
export function RunCount({ text, status }: { text: string; status: RunStatus }): VNode {
  return <span class={text === "0" ? "muted" : status === "paused" ? "bad-text" : undefined}>{text}</span>;
}
