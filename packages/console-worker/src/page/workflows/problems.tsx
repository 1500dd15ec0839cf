import type { VNode } from "preact";
import { idOf } from "../client/inbox.ts";
import { Advice } from "../queues/advice.tsx";
import type { PageProps } from "../shell/page.ts";

interface Props extends Pick<PageProps, "overview" | "now"> {
  /** Only those of this workflow, on its own page. */
  workflow?: string;
  /** For the page of a run, which tells by itself whether it is paused. */
  omitsPausedRuns?: boolean;
}

/** What the engine finds wrong with the workflows. */
export function Problems({ overview, now, workflow, omitsPausedRuns }: Props): VNode {
  const inboxes = overview.data?.inboxes.filter(
    ({ kind, function_id }) => kind === "workflow" && function_id === (workflow ?? function_id),
  );
  return (
    <div class="stack">
      {inboxes?.flatMap((inbox) =>
        inbox.faults
          .filter(({ code }) => !omitsPausedRuns || code !== "paused_runs")
          .map((fault) => (
            <Advice
              key={`${fault.code}:${idOf(inbox)}`}
              inbox={inbox}
              fault={fault}
              now={now}
              isBrief={workflow !== undefined && "workflow" in fault}
            />
          )),
      )}
    </div>
  );
}
