import type { VNode } from "preact";
import type { RunRow } from "../../operations/workflows.ts";
import { When } from "../parts/value.tsx";
import { count, legible } from "../text/format.ts";
import { linkToRun } from "./links.ts";
import { RunBadge } from "./statuses.tsx";

export function RunTable({
  runs,
  now,
  namesWorkflows,
}: {
  runs: readonly RunRow[];
  now: number;
  namesWorkflows?: boolean;
}): VNode {
  return (
    <table>
      <thead>
        <tr>
          <th>Run</th>
          <th>Status</th>
          <th class="number roomy">Steps</th>
          <th class="number roomy">Started</th>
          <th class="number">Updated</th>
        </tr>
      </thead>
      <tbody>
        {runs.map((run) => (
          <tr key={linkToRun(run)}>
            <th scope="row">
              <a href={linkToRun(run)}>{legible(run.id)}</a>
              {namesWorkflows && <small>{legible(run.workflow)}</small>}
              {run.error && <small class="bad-text clamped">{run.error}</small>}
            </th>
            <td>
              <RunBadge run={run} />
            </td>
            <td class="number roomy">{count(run.steps)}</td>
            <td class="number roomy">
              <When at={run.created_at} now={now} />
            </td>
            <td class="number">
              <When at={run.updated_at} now={now} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
