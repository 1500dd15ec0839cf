import type { EngineRow } from "@iii-ts/core/worker";
import type { VNode } from "preact";
import { Badge } from "../parts/notice.tsx";
import { When } from "../parts/value.tsx";
import { Count } from "../queues/inbox-table.tsx";
import type { PageProps } from "../shell/page.ts";
import { nameOfEngine } from "../text/format.ts";

function Condition({ engine: { phase, unreachable, problem } }: { engine: EngineRow }): VNode {
  if (unreachable.length > 0) return <Badge tone="bad">Cannot reach {unreachable.join(", ")}</Badge>;
  return <Badge tone={phase === "serving" && !problem ? "good" : "warning"}>{phase}</Badge>;
}

/** An engine by itself needs no list. */
export function Engines({ status: { data }, now }: Pick<PageProps, "status" | "now">): VNode | null {
  if (!data || (data.engines.length < 2 && !data.engines[0]?.problem)) return null;
  return (
    <section class="card" aria-label="Engines">
      <table>
        <thead>
          <tr>
            <th>Engine</th>
            <th>Status</th>
            <th class="number">Workers</th>
            <th class="number roomy">Started</th>
          </tr>
        </thead>
        <tbody>
          {data.engines.map((engine) => (
            <tr key={engine.id}>
              <th scope="row">
                {nameOfEngine(engine)} {engine.id === data.engine_id && <span class="muted">· serves this page</span>}
                <small>{engine.addresses.join(" · ")}</small>
                {engine.problem && <small class="bad-text">{engine.problem}</small>}
              </th>
              <td class="wrap">
                <Condition engine={engine} />
              </td>
              <td class="number">
                <Count of={engine.connected_workers} />
              </td>
              <td class="number roomy">
                <When at={engine.started_at} now={now} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
