import type { VNode } from "preact";
import type { TriggerBrief } from "../../operations/engine.ts";
import type { Params } from "../client/route.ts";
import { pageOf } from "../parts/lists.tsx";
import { legible } from "../text/format.ts";

export function Triggers({ triggers, params }: { triggers: readonly TriggerBrief[]; params: Params }): VNode {
  const [rows, pager] = pageOf(triggers, params, "triggers_page");
  if (rows.length === 0) return <p class="footnote">It has registered no trigger.</p>;
  return (
    <>
      <table>
        <thead>
          <tr>
            <th>Trigger</th>
            <th>Runs</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ id, trigger_type, function_id, config }) => (
            <tr key={id}>
              <th scope="row">
                {trigger_type}
                <small>
                  <code>{config}</code>
                </small>
              </th>
              <td class="wrap">
                <code>{legible(function_id)}</code>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {pager}
    </>
  );
}
